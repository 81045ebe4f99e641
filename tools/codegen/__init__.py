"""Turns the public headers into the library's entry points, the cffi declarations and the Python facade."""

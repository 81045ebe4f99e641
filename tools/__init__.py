"""Generators that run while the project is built."""

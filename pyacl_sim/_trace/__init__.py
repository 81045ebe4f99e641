"""Traces, which docs/trace.md describes: reading them, comparing them, and putting them into words."""

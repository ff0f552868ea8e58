"""Reads the files that tasks point to."""

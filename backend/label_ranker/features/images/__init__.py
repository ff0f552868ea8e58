"""Turns images into numbers."""

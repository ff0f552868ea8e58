"""Turns free text into numbers."""

"""Keeps a live project in order: reads its changes, and writes priorities and overlaps back."""

"""Reproduces tables 4.2 to 4.16 of Cardoso, Ranked Batch-Mode Active Learning (2012)."""

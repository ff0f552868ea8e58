"""Savings against random order, and the time of a round, for each kind of question."""

"""Turns numbers and categories into columns of the feature matrix."""

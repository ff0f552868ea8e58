"""The consensus of votes that each name one class."""

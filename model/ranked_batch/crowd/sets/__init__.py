"""The consensus of votes that each tick a set of classes."""

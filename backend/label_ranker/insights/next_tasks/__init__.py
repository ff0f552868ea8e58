"""The tasks that are served next, and why each is there."""

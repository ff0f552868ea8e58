"""The error type whose text is meant for the user."""


class Problem(Exception):
    """Something the user can put right. The message names the cause and, if known, the fix."""

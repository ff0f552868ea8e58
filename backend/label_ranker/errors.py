"""The error type whose text is meant for the user."""


class Problem(Exception):
    """Something the user can put right. The message names the cause and, if known, the fix."""


def explained(error: Exception) -> str:
    """For the admin. Any other error's text may hold paths or secrets, and goes only to the log."""
    return (
        str(error)
        if isinstance(error, Problem)
        else f"{type(error).__name__}; see the server's log."
    )

"""Why a file could not be read."""


class Unreadable(Exception):
    """A file cannot be read. The message is a short reason, with the fix if there is one.

    It names no more of an address than the host, because a path or a query can hold a secret.
    """


class Unavailable(Unreadable):
    """The server failed or did not answer, so a later try may work."""


class TooSlow(Unavailable):
    """The file did not arrive in the time allowed."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"it took over {seconds:g} s; raise LABEL_RANKER_MEDIA_SECONDS")


class TooLarge(Unreadable):
    """The file is over the size allowed."""

    def __init__(self, most_bytes: int) -> None:
        super().__init__(f"it is over {most_bytes / 1e6:g} MB; raise LABEL_RANKER_MEDIA_MEGABYTES")

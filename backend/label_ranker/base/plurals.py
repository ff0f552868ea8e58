"""Writes a count with the words that agree with it."""


def counted(count: int, one: str, several: str | None = None) -> str:
    """Such as "1 task" and "2,000 tasks". Give `several` where a verb must agree too."""
    several = several or one + ("es" if one.endswith("s") else "s")
    return f"{count:,} {one if count == 1 else several}"

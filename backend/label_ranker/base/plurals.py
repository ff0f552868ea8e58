"""Writes counts and long lists in words."""


def counted(count: int, one: str, several: str | None = None) -> str:
    """Write "1 task" or "2,000 tasks". Give `several` where a verb must agree too."""
    several = several or one + ("es" if one.endswith("s") else "s")
    return f"{count:,} {one if count == 1 else several}"


def first_few(items: list[str], most: int, separator: str = ", ") -> str:
    """Join the first `most` items and count the rest, as in "a, b, and 7 more"."""
    rest = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return separator.join(items[:most] + rest)

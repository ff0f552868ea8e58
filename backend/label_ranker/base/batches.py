"""Cuts a sequence into batches."""

from collections.abc import Iterator, Sequence


def batches[Item](items: Sequence[Item], size: int = 5_000) -> Iterator[Sequence[Item]]:
    """Yield slices of `size` items. The default stays below an SQL statement's parameter limit."""
    return (items[start : start + size] for start in range(0, len(items), size))

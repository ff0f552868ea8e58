"""What the text reports share."""

from collections.abc import Iterator, Sequence


def p_text(p: float) -> str:
    return "<.001" if p < 0.001 else f"{p:.{3 if p < 0.1 else 2}f}".removeprefix("0")


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()

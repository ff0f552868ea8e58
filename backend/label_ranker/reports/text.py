"""What the text reports share."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ranked_batch.simulation.statistics import Interval

WIDTH = 100  # The characters at which paragraphs are wrapped.


def printable(text: str) -> str:
    """Make users' text one line, which cannot drive a terminal or break a picture."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def interval_text(interval: Interval, sign: str = "") -> str:
    """Write an interval in points, as in "81.5 ±1.2"."""
    return f"{100 * interval.mean:{sign}.1f} ±{100 * interval.half_width:.1f}"


def gain_text(gain: Interval) -> str:
    """Like `interval_text`, with a sign."""
    return interval_text(gain, sign="+")


def p_text(p: float) -> str:
    """Write a p-value as papers do, as in ".031"."""
    return "<.001" if p < 0.001 else f"{p:.{3 if p < 0.1 else 2}f}".removeprefix("0")


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Lay rows of cells out as lines with aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()

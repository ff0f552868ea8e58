"""A table in Markdown, with each published row under ours."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.thesis.layouts import Cells, Layout, Versus

PUBLISHED: dict[str, Cells] = tomllib.loads(
    Path(__file__).with_name("published.toml").read_text(encoding="utf-8")
)


def table_lines(number: str, layout: Layout, ours: Cells) -> Iterator[str]:
    published = PUBLISHED.get(number, {})
    rows = [["Set", "From", *layout.columns]]
    for name, cells in ours.items():
        rows.append([name, "ours", *_joined(cells, layout)])
        if name in published:
            rows.append(["", "published", *_joined(published[name], layout)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    yield f"Table {number}. {layout.title}\n"
    for row in rows:
        yield f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |"
    if published and isinstance(layout, Versus):
        same = [
            cell[-1] == theirs[-1]
            for name in ours.keys() - {"average"}
            for cell, theirs in zip(ours[name][1::2], published[name][1::2], strict=True)
        ]
        yield f"\nThe sets' marks agree in {sum(same)} of {len(same)} cells."


def _joined(cells: list[str], layout: Layout) -> list[str]:
    return [" → ".join(column) for column in np.reshape(cells, (len(layout.columns), -1))]

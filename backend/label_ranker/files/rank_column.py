"""Puts a table in ranked order under a rank column, and knows that column when it comes back."""

import re
from dataclasses import replace
from itertools import count
from typing import Any

import pandas as pd

from label_ranker.files.file_table import FileTable, name_key

_OUR_NAME = re.compile(r"(label_)*rank")
_KEPT_NAME = "original_rank"
_PLACE = re.compile(r"([1-9]\d*(\.0)?)?")


def rank_columns(table: FileTable) -> list[str]:
    """List the columns that hold an earlier order, which says nothing about a row."""
    return [
        name
        for name in table.cells
        if name == _KEPT_NAME or (_OUR_NAME.fullmatch(name) and _holds_places(table, name))
    ]


def _holds_places(table: FileTable, name: str) -> bool:
    values = table.text[name]
    # Batches that were pasted together repeat places, but still have them first.
    is_like_ours = values[values != ""].is_unique or name == table.cells.columns[0]
    return is_like_ours and all(map(_PLACE.fullmatch, values))


def in_ranked_order(
    table: FileTable, ranked: pd.Index, others: pd.Index, labelled: pd.Index
) -> FileTable:
    """Put the `ranked` rows first, numbered from 1 in a new column, and then the `others`."""
    new_names = _new_names(table, labelled)
    names = {name: new for name in table.cells if (new := new_names.get(name, name)) is not None}
    taken = set(map(name_key, names.values()))
    column = next(name for n in count() if (name := "label_" * n + "rank") not in taken)
    rows = ranked.append(others)
    ranks = [*range(1, len(ranked) + 1), *[None] * len(others)]
    cells = table.cells.loc[rows, list(names)].rename(columns=names)
    cells.insert(0, column, pd.Series(ranks, rows, dtype=object))
    headers = [
        new_names.get(name) or header
        for name, header in zip(table.cells, table.headers, strict=True)
        if name in names
    ]

    def with_rank(fields: dict[str, Any], rank: int | None) -> dict[str, Any]:
        renamed = ((new_names.get(key, key), value) for key, value in fields.items())
        return {column: rank} | {key: value for key, value in renamed if key is not None}

    records = table.records and [
        record | {"data": with_rank(record["data"], rank)}
        if table.records_are_tasks
        else with_rank(record, rank)
        for at, rank in zip(table.cells.index.get_indexer(rows), ranks, strict=True)
        for record in [table.records[at]]
    ]
    notes = [f"The file's column 'rank' is kept as {_KEPT_NAME!r}."] * any(new_names.values())
    if column != "rank":
        notes.append(f"The order is in {column!r}, as the file has its own column 'rank'.")
    return replace(
        table, cells=cells, headers=[column, *headers], records=records, notes=tuple(notes)
    )


def _new_names(table: FileTable, labelled: pd.Index) -> dict[str, str | None]:
    """Give the column of an earlier order its new name, or None to drop it."""
    earlier = [name for name in rank_columns(table) if name != _KEPT_NAME]
    if not earlier:
        return {}
    name = max(earlier, key=len)
    unranked = table.text.index[table.text[name] == ""]
    # We leave labelled rows without a rank. With no such sign it may be the user's own list.
    is_ours = name != "rank" or _KEPT_NAME in table.cells
    is_ours |= len(unranked) > 0 and unranked.isin(labelled).all()
    return {name: None if is_ours else _KEPT_NAME}

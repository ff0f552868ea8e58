"""Reads JSON and JSON Lines."""

import json
import math
import re
from typing import Any

from label_ranker.errors import Problem
from label_ranker.files.file_table import FileTable, as_text, check_size, of_records, quoted
from label_ranker.files.full_export import read_full_export
from label_ranker.files.read_options import ReadOptions

_NOT_SPACE = re.compile(r"\S")


def read_json(name: str, text: str, options: ReadOptions) -> FileTable:
    """Read the text of a JSON or JSON Lines file as a table."""
    documents = _documents(name, text)
    items = _items(documents[0]) if len(documents) == 1 else documents
    check_size(name, rows=len(items))
    records = {}
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict | str | None):
            raise Problem(
                f"{name}, item {number}, is {quoted(as_text(item))}. Each item must be a text, "
                'or an object such as {"text": "...", "label": "..."}.'
            )
        if item:
            records[number] = item if isinstance(item, dict) else {"text": item}
    saved = list(records.values())
    are_tasks = all(isinstance(record.get("data"), dict) for record in saved) and not any(
        "label" in record or "text" in record for record in saved
    )
    if are_tasks:
        return read_full_export(name, records, options)
    return of_records(name, records, saved)


def _documents(name: str, text: str) -> list[Any]:
    # NaN and Infinity are not JSON. As text they can be named in a message, and written again.
    decoder = json.JSONDecoder(parse_constant=str, parse_float=_float_or_text, strict=False)
    documents = []
    end = 0
    try:
        while start := _NOT_SPACE.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
            check_size(name, rows=len(documents))
    except (ValueError, RecursionError) as error:
        raise Problem(f"{name} is not valid JSON: {error}.") from None
    return documents


def _float_or_text(text: str) -> float | str:
    """Keep a number such as 1e999 as text, since it would be written back as infinity."""
    number = float(text)
    return number if math.isfinite(number) else text


def _items(document: Any) -> list[Any]:
    """Find the rows in a list, or in an object that holds one list, columns, or rows by id."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get("data"), dict):
        return [document]
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list) and value]
    of_objects = [value for value in lists if isinstance(value[0], dict)]
    if len(of_objects) == 1:
        return of_objects[0]
    if _has_rows_by_id(document):
        records = (value if isinstance(value, dict) else {"text": value} for value in values)
        return [{"id": key} | record for key, record in zip(document, records, strict=True)]
    if all(isinstance(value, dict) for value in values):
        rows = dict.fromkeys(row for value in values for row in value)
        return [{name: column.get(row) for name, column in document.items()} for row in rows]
    if not of_objects and len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    return lists if of_objects else [document]


def _has_rows_by_id(document: dict[str, Any]) -> bool:
    """Tell rows by id, as Label Studio 0.x has them, from columns, whose ids lie further in."""
    values = document.values()
    if all(isinstance(value, str) for value in values):
        return all(map(str.isdecimal, document))
    if not all(isinstance(value, dict) for value in values):
        return False
    has_numbered_cells = all(key.isdecimal() for value in values for key in value)
    return not has_numbered_cells and document.keys().isdisjoint(("text", "label"))

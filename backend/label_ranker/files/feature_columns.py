"""Chooses the columns that describe a row, and reads them as a live project would."""

import json
import re

import numpy as np
import pandas as pd

from label_ranker.base.plurals import counted
from label_ranker.errors import Problem
from label_ranker.features.tables.numbers import BLANKS
from label_ranker.features.tables.splitting import SplitCells, split_frame, without_identifiers
from label_ranker.files.file_table import FileTable, check_size, find_name, name_key, quoted
from label_ranker.files.labels import is_named_label, may_hold_labels
from label_ranker.files.rank_column import rank_columns
from label_ranker.files.read_options import ReadOptions
from label_ranker.labelling.fields import MAX_TEXT_LENGTH, flatten

# A list may open with a number that is not finite, which the JSON reader keeps as text.
_NESTED = re.compile(r'\{\s*"|\[\s*([-\d]|"?(NaN|-?Infinity|-?[\d.]+[eE]\+?\d{3,})\b)|$')
_SAVED_INDEX = re.compile(r"column 1|Unnamed: \d+")
_PARTS = {"", "train", "training", "test", "dev", "val", "valid", "validation"}
_MEANT_AS_NUMBER = re.compile(r"\d|∞|^[-+]?(inf(inity)?|nan)$", re.IGNORECASE)


def unnested(table: FileTable, options: ReadOptions) -> pd.DataFrame:
    """Give the table's text, with a column for each part of a JSON object or list of numbers."""
    whole = {*table.questions, *table.bookkeeping, options.label_column}
    parts = [
        values if name in whole or may_hold_labels(name) else _parts(table, name, values)
        for name, values in table.text.items()
    ]
    text = pd.concat(parts, axis="columns")
    if not text.columns.is_unique:
        twice = text.columns[text.columns.duplicated()][0]
        raise Problem(f"{table.name} has two columns named {quoted(twice)}. Rename one.")
    return text


def _parts(table: FileTable, name: str, values: pd.Series) -> pd.DataFrame | pd.Series:
    if not (all(map(_NESTED.match, values.to_numpy())) and any(values)):
        return values
    try:
        rows = [flatten(name, json.loads(value or "null")) for value in values]
    except ValueError, RecursionError:
        return values
    check_size(table.name, rows=len(rows), columns=len(set().union(*rows)))
    return pd.DataFrame(rows, values.index, dtype=object).fillna("")


def feature_columns(
    table: FileTable, text: pd.DataFrame, is_labelled: pd.Series, options: ReadOptions
) -> pd.DataFrame:
    """Choose the columns of `text` to rank by. `is_labelled` is named after the label column."""
    label = is_labelled.name
    used = _named(options.use, table, text)
    if label in used:
        raise Problem(f"The column {quoted(label)} holds the labels, so --use cannot name it.")
    left_out = {label, *_named(options.ignore, table, text)}
    if not options.use:
        left_out |= {*table.bookkeeping, *table.questions, *rank_columns(table), f"_data_{label}"}
        used = [name for name in text if not _says_nothing(name, text[name], is_labelled)]
    frame = text[[name for name in used if name not in left_out]]
    if frame.columns.empty:
        raise Problem(f"{table.name} has no column to rank by. Name some with --use.")
    return frame if options.use else without_identifiers(frame)


def _named(wanted: tuple[str, ...], table: FileTable, text: pd.DataFrame) -> list[str]:
    choices = dict.fromkeys([*table.cells, *text])
    names = {find_name(name, choices, "column", table.name) for name in wanted}
    parts = tuple(f"{name}." for name in names if name not in text)
    return [name for name in text if name in names or name.startswith(parts)]


def _says_nothing(name: str, values: pd.Series, is_labelled: pd.Series) -> bool:
    """Whether a column is about the file or the labelling, and not about the row."""
    cells = values.to_numpy()
    # What is filled in only along with a label cannot tell open rows apart.
    open_cells = cells if is_labelled.all() else cells[~is_labelled.to_numpy()]
    if not any(cells) or (2 * len(open_cells) > len(cells) and not any(open_cells)):
        return True
    if _SAVED_INDEX.fullmatch(name) and values.is_unique and all(map(str.isdigit, cells)):
        return True
    return is_named_label(name) or all(name_key(cell) in _PARTS for cell in cells)


def blank_rows(frame: pd.DataFrame) -> pd.Index:
    """Find the rows that have no value in any column."""
    rows = frame.index
    for name in frame:
        rows = rows[[cell.casefold() in BLANKS for cell in frame[name].loc[rows].tolist()]]
    return rows


def split_features(
    table: FileTable, frame: pd.DataFrame, options: ReadOptions
) -> tuple[SplitCells, list[str]]:
    """Split `frame` as a project's cells are, with notes on words that stand among numbers."""
    shown = {name: [cell[:MAX_TEXT_LENGTH] for cell in frame[name].tolist()] for name in frame}
    columns = split_frame(pd.DataFrame(shown, dtype=object), options.decimal)
    if columns.doubt:
        raise Problem(f"{columns.doubt} Name the decimal mark: --decimal . or --decimal ,")
    notes = []
    for name, numbers in columns.numbers.items():
        unread = frame[name][np.isnan(numbers.values)]
        for number, value in unread.drop_duplicates().items():
            if _MEANT_AS_NUMBER.search(value):
                raise Problem(
                    f"{table.place(number)}, has {quoted(value)} in the number column "
                    f"{quoted(name)}. Write a finite number below 1e100, leave the cell empty if "
                    "it is unknown, or leave the column out with --ignore."
                )
        if words := [value for value in unread if value.casefold() not in BLANKS]:
            notes.append(
                f"The number column {quoted(name)} has {counted(len(words), 'word')}, "
                f"such as {quoted(words[0])}, read as unknown."
            )
    return columns, notes

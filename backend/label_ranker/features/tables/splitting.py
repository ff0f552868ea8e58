"""Sorts a project's shown fields, or a file's columns, into numbers, categories and free text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from label_ranker.features.tables.fitted_fields import (
    CategoryField,
    NumberField,
    fit_categories,
    fit_numbers,
)
from label_ranker.features.tables.numbers import Numbers, read_numbers
from ranked_batch.arrays import squared_lengths

_IDENTIFIER_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|guid|index)$|[a-z]I[dD]$")
_COUNT = re.compile(r"[0-9]{1,15}")
_FEWEST_TO_SEE_COUNTING = 50  # Fewer distinct whole numbers may lie close together by chance.
_FIELDS_A_TEXT_IS_WORTH = 4  # Weighs a table against the text beside it. Set by judgement.


@dataclass(frozen=True)
class FieldLayout:
    """Which of a pool's fields are numbers, categories and free text, in their columns' order."""

    table_fields: dict[str, NumberField | CategoryField]
    text_fields: list[str]


@dataclass(frozen=True)
class SplitCells:
    """Tasks' cells in two parts: a table of numbers and categories, and free text or ''."""

    table: NDArray[np.float32]
    texts: list[str]
    numbers: dict[str, Numbers]  # As a pool's were read.
    layout: FieldLayout

    @property
    def doubt(self) -> str | None:
        """A sentence that names a number which can be read in two ways, if any can."""
        for name, numbers in self.numbers.items():
            if numbers.doubtful:
                return (
                    f"In the column {name!r}, nothing shows whether the mark in "
                    f"{numbers.doubtful!r} sets off decimals or thousands."
                )
        return None

    def of_rows(self, rows: Sequence[int] | NDArray[np.intp]) -> SplitCells:
        """Keep only these tasks."""
        return replace(self, table=self.table[rows], texts=[self.texts[row] for row in rows])

    def beside_text(self, text_matrix: Any) -> Any:
        """Join the table to the vectors of the tasks' texts and files, as one matrix."""
        if not (fields := len(self.layout.table_fields)):
            return text_matrix
        # Each field adds about 1 to a row's squared length, as the whole text does. Scaled, a side
        # field counts for little and a wide table for about as much as the text.
        table = self.table / np.float32(np.sqrt(fields + _FIELDS_A_TEXT_IS_WORTH))
        # An empty text gets a direction of its own. At the origin it would be near every text.
        table = np.column_stack([table, squared_lengths(text_matrix) == 0])
        if sparse.issparse(text_matrix):
            return sparse.hstack([text_matrix, table], format="csr")
        return np.hstack([text_matrix, table])


def split_cells(tasks: Sequence[dict[str, str]], layout: FieldLayout | None = None) -> SplitCells:
    """Split tasks' cells by a saved `layout`, or else by what their fields turn out to hold."""
    # A field that these tasks lack is blank, and one that the layout lacks is left out.
    names = layout and [*layout.table_fields, *layout.text_fields]
    frame = pd.DataFrame(tasks, range(len(tasks)), names, dtype=object).fillna("")
    return _split(frame, layout, {}) if layout else split_frame(without_identifiers(frame))


def without_identifiers(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop the fields that only name or count the tasks, unless there are no others."""
    identifiers = [name for name, values in frame.items() if _is_identifier(name, values)]
    return frame.drop(columns=identifiers) if len(identifiers) < frame.shape[1] else frame


def split_frame(frame: pd.DataFrame, decimal_mark: str | None = None) -> SplitCells:
    """Split a frame of strings, which has '' for a missing value."""
    numbers = _number_fields(frame, decimal_mark)
    layout = FieldLayout({}, [])
    for name in sorted(frame, key=lambda name: (name.casefold(), name)):
        if name in numbers:
            layout.table_fields[name] = fit_numbers(numbers[name])
        # A field that is shown alone is what people read, however short or repetitive.
        elif frame.shape[1] > 1 and (categories := fit_categories(frame[name])):
            layout.table_fields[name] = categories
        else:
            layout.text_fields.append(name)
    return _split(frame, layout, numbers)


def _split(frame: pd.DataFrame, layout: FieldLayout, numbers: dict[str, Numbers]) -> SplitCells:
    blocks: list[NDArray[Any]] = [np.empty((len(frame), 0))]
    for name, field in layout.table_fields.items():
        if isinstance(field, CategoryField):
            blocks.append(field.one_hot(frame[name]))
        else:
            values = numbers[name].values if numbers else field.notation.read(frame[name])
            blocks.append(field.scaled(values))
    texts = ["\n".join(filter(None, row)) for row in frame[layout.text_fields].to_numpy().tolist()]
    return SplitCells(np.hstack(blocks, dtype=np.float32), texts, numbers, layout)


def _is_identifier(name: str, values: pd.Series) -> bool:
    """Whether a field only names or counts the tasks. As a feature, it would be pure noise."""
    if _IDENTIFIER_NAME.search(name):
        return bool(values.is_unique)
    if len(values) < _FEWEST_TO_SEE_COUNTING or not all(map(_COUNT.fullmatch, values.to_numpy())):
        return False
    return bool(values.is_unique and np.ptp(values.astype(np.int64)) < 2 * len(values))


def _number_fields(frame: pd.DataFrame, decimal_mark: str | None) -> dict[str, Numbers]:
    fields = {
        name: numbers
        for name, values in frame.items()
        if (numbers := read_numbers(values, decimal_mark))
    }
    # One table is written in one way, so its other fields can settle a doubt.
    marks = {numbers.decimal_mark for numbers in fields.values()} - {None}
    if len(marks) == 1:
        for name in [name for name, numbers in fields.items() if numbers.doubtful]:
            fields[name] = read_numbers(frame[name], *marks) or fields[name]
    return fields

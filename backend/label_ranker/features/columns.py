"""Sorts a project's shown fields, or a file's columns, into numbers, categories and free text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from label_ranker.features.numbers import BLANKS, Numbers, read_numbers
from ranked_batch.arrays import squared_lengths

_IDENTIFIER_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|guid|index)$|[a-z]I[dD]$")
_COUNT = re.compile(r"[0-9]{1,15}")
_FEWEST_TO_SEE_COUNTING = 50
_MOST_CATEGORIES = 100
_MOST_WORDS_IN_CATEGORY = 3
# One wild value must not make all others look alike.
_MOST_DEVIATIONS = 10
_FIELDS_A_TEXT_IS_WORTH = 4


@dataclass(frozen=True)
class Columns:
    """For each task: scaled numbers and one-hot categories, and its free text ('' if none)."""

    table: NDArray[np.float32]
    texts: list[str]
    numbers: dict[str, Numbers]
    category_fields: list[str]
    text_fields: list[str]

    @property
    def table_fields(self) -> int:
        return len(self.numbers) + len(self.category_fields)

    @property
    def doubt(self) -> str | None:
        """Says which number can be read in two ways, if any can."""
        for name, numbers in self.numbers.items():
            if numbers.doubtful:
                return (
                    f"In the column {name!r}, nothing shows whether the mark in "
                    f"{numbers.doubtful!r} sets off decimals or thousands."
                )
        return None

    def beside_text(self, text_matrix: Any, rows: list[int] | NDArray[np.intp] | slice) -> Any:
        """One matrix for these rows, given the vectors of their texts."""
        if not self.table_fields:
            return text_matrix
        # Each field adds about 1 to a row's squared length, as the whole text does. Scaled, a side
        # field counts for little and a wide table for about as much as the text.
        table = self.table[rows] / np.float32(np.sqrt(self.table_fields + _FIELDS_A_TEXT_IS_WORTH))
        # An empty text gets a direction of its own. At the origin it would be near every text.
        table = np.column_stack([table, squared_lengths(text_matrix) == 0])
        if sparse.issparse(text_matrix):
            return sparse.hstack([text_matrix, table], format="csr")
        return np.hstack([text_matrix, table])


def split_columns(tasks: Sequence[dict[str, str]]) -> Columns:
    return split_frame(
        without_identifiers(pd.DataFrame(tasks, range(len(tasks)), dtype=object).fillna(""))
    )


def without_identifiers(frame: pd.DataFrame) -> pd.DataFrame:
    identifiers = [name for name, values in frame.items() if _is_identifier(name, values)]
    return frame.drop(columns=identifiers) if len(identifiers) < frame.shape[1] else frame


def split_frame(frame: pd.DataFrame, decimal_mark: str | None = None) -> Columns:
    """Split a frame of strings, which has '' for a missing value."""
    numbers = _number_fields(frame, decimal_mark)
    blocks: list[NDArray[np.generic]] = []
    category_fields = []
    text_fields = []
    for name in sorted(frame, key=lambda name: (name.casefold(), name)):
        if name in numbers:
            blocks.append(_scaled(numbers[name]))
        # A field that is shown alone is what people read, however short or repetitive.
        elif frame.shape[1] > 1 and (one_hot := _one_hot(frame[name])) is not None:
            blocks.append(one_hot)
            category_fields.append(name)
        else:
            text_fields.append(name)
    return Columns(
        table=np.hstack([np.empty((len(frame), 0)), *blocks], dtype=np.float32),
        texts=["\n".join(filter(None, row)) for row in frame[text_fields].to_numpy().tolist()],
        numbers=numbers,
        category_fields=category_fields,
        text_fields=text_fields,
    )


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


def _scaled(numbers: Numbers) -> NDArray[np.float64]:
    values = pd.Series(numbers.values)
    scaled = (values - values.mean()) / (values.std(ddof=0) or 1)
    column: NDArray[np.float64] = scaled.fillna(0).to_numpy(dtype=np.float64)
    return column.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)[:, None]


def _one_hot(values: pd.Series) -> NDArray[np.bool_] | None:
    codes, spellings = pd.factorize(values.to_numpy())
    folded = [spelling.casefold() for spelling in spellings]
    names = sorted({"" if name in BLANKS else name for name in folded})
    if len(names) > _MOST_CATEGORIES:
        return None
    if np.median([len(name.split()) for name in names]) > _MOST_WORDS_IN_CATEGORY:
        return None
    places = np.array([names.index("" if name in BLANKS else name) for name in folded])
    one_hot: NDArray[np.bool_] = places[codes, None] == np.arange(len(names))
    return one_hot

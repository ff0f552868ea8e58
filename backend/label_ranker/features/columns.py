"""Sorts a project's shown fields into numbers, categories and free text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The spellings of "no value" that spreadsheets and statistics programs write.
_BLANKS = ["", "-", "?", "na", "n/a", "nan", "null", "none", "#n/a"]
_IDENTIFIER_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|guid|index)$|[a-z]I[dD]$")
_FEWEST_TO_SEE_COUNTING = 50
_NUMBER_WITH_UNIT = r"^(?P<currency>[$€£¥]?) ?(?P<number>[-+]?[\d.,]+) ?(?P<unit>\D{0,4})$"
_THOUSANDS_DOT = r"\.(?=\d{3}(?!\d))"
_LONGEST_NUMBER = 30
_NUMERIC_SHARE = 0.9
_MOST_CATEGORIES = 100
_MOST_WORDS_IN_CATEGORY = 3
# One wild value must not make all others look alike.
_MOST_DEVIATIONS = 10


@dataclass(frozen=True)
class Columns:
    """For each task: scaled numbers and one-hot categories, and its free text ('' if none)."""

    table: NDArray[np.float32]
    table_fields: int
    texts: list[str]


def split_columns(tasks: Sequence[dict[str, str]]) -> Columns:
    frame = pd.DataFrame(tasks, dtype=object).fillna("").sort_index(axis="columns")
    identifiers = [name for name, values in frame.items() if _is_identifier(name, values)]
    if len(identifiers) < frame.shape[1]:
        frame = frame.drop(columns=identifiers)
    blocks = []
    text_fields = []
    for name, values in frame.items():
        block: NDArray[np.generic] | None = _scaled_numbers(values)
        # A field that is shown alone is what people read, however short or repetitive.
        if block is None and frame.shape[1] > 1:
            block = _one_hot(values)
        if block is None:
            text_fields.append(name)
        else:
            blocks.append(block)
    return Columns(
        table=np.hstack([np.empty((len(tasks), 0)), *blocks], dtype=np.float32),
        table_fields=len(blocks),
        texts=["\n".join(task[name] for name in text_fields if name in task) for task in tasks],
    )


def _is_identifier(name: str, values: pd.Series) -> bool:
    """Whether a field only names or counts the tasks. As a feature, it would be pure noise."""
    if not values.is_unique:
        return False
    if _IDENTIFIER_NAME.search(name):
        return True
    if len(values) < _FEWEST_TO_SEE_COUNTING or not values.str.fullmatch(r"[0-9]{1,15}").all():
        return False
    return bool(np.ptp(values.astype(np.int64)) < 2 * len(values))


def _scaled_numbers(values: pd.Series) -> NDArray[np.float64] | None:
    # The steps below take seconds on a column of long texts.
    given = values[values != ""]
    if given.str.len().median() > _LONGEST_NUMBER:
        return None
    values = values.str.normalize("NFKC")
    parts = values.str.extract(_NUMBER_WITH_UNIT).dropna()
    if len(set(parts["currency"] + parts["unit"]) - {""}) == 1:
        values = parts["number"].reindex(values.index).fillna(values)
    # A comma groups thousands, unless some value in the column shows that it cannot.
    has_decimal_commas = values.str.fullmatch(r"[-+]?[\d.]+,(\d{1,2}|\d{4,})").any()
    if has_decimal_commas:
        values = values.str.replace(_THOUSANDS_DOT, "", regex=True)
    values = values.str.replace(",", "." if has_decimal_commas else "")
    numbers = pd.to_numeric(values, errors="coerce")
    numbers = numbers.where(numbers.abs() < 1e100)
    others = values[numbers.isna()]
    words = (~others.str.lower().isin(_BLANKS)).sum()
    if numbers.count() < max(1, _NUMERIC_SHARE * (numbers.count() + words)):
        return None
    scaled = (numbers - numbers.mean()) / (numbers.std(ddof=0) or 1)
    column: NDArray[np.float64] = scaled.fillna(0).to_numpy(dtype=np.float64)
    return column.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)[:, None]


def _one_hot(values: pd.Series) -> NDArray[np.bool_] | None:
    codes, names = pd.factorize(values.str.casefold(), sort=True)
    if len(names) > _MOST_CATEGORIES:
        return None
    if np.median([len(name.split()) for name in names]) > _MOST_WORDS_IN_CATEGORY:
        return None
    one_hot: NDArray[np.bool_] = codes[:, None] == np.arange(len(names))
    return one_hot

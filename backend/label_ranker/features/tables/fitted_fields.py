"""What a pool teaches about one field of a table, and the columns that its cells then get."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from label_ranker.features.tables.numbers import BLANKS, Notation, Numbers

# A field with more values, or longer ones, is free text. Both are set by judgement.
_MOST_CATEGORIES = 100
_MOST_WORDS_IN_CATEGORY = 3
# Z-scores are clipped to this, by judgement: one wild value must not make all others look alike.
_MOST_DEVIATIONS = 10


@dataclass(frozen=True)
class NumberField:
    """A field of numbers: how it writes them, and their mean and deviation in the pool."""

    notation: Notation
    mean: float
    deviation: float

    def scaled(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Give the values as a column of z-scores. A missing value counts as the mean."""
        scaled = (values - self.mean) / self.deviation
        scaled[np.isnan(scaled)] = 0
        return scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)[:, None]


@dataclass(frozen=True)
class CategoryField:
    """A field of categories, and the names of those that the pool has."""

    names: list[str]

    def one_hot(self, cells: pd.Series) -> NDArray[np.bool_]:
        """Give a column for each category. One that the pool did not have marks none."""
        codes, names = _categories(cells)
        columns = {name: column for column, name in enumerate(self.names)}
        places = np.array([columns.get(name, -1) for name in names])
        return np.asarray(places[codes, None] == np.arange(len(columns)))


def fit_numbers(numbers: Numbers) -> NumberField:
    """Learn a field's mean and deviation."""
    values = pd.Series(numbers.values)
    return NumberField(numbers.notation, float(values.mean()), float(values.std(ddof=0) or 1))


def fit_categories(cells: pd.Series) -> CategoryField | None:
    """Learn a field's categories, or give None if its cells are free text."""
    distinct = set(_categories(cells)[1])
    if len(distinct) > _MOST_CATEGORIES:
        return None
    if np.median([len(name.split()) for name in distinct]) > _MOST_WORDS_IN_CATEGORY:
        return None
    return CategoryField(sorted(distinct))


def _categories(cells: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """Give each cell's place in a list of category names, and that list."""
    codes, spellings = pd.factorize(cells.to_numpy())
    folded = (spelling.casefold() for spelling in spellings)
    return codes, ["" if name in BLANKS else name for name in folded]

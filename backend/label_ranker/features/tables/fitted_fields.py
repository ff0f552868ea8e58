"""What a pool teaches about one field of a table, and the columns that its cells then get."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from label_ranker.features.tables.numbers import BLANKS, Notation, Numbers

_MOST_CATEGORIES = 100
_MOST_WORDS_IN_CATEGORY = 3
# One wild value must not make all others look alike.
_MOST_DEVIATIONS = 10


@dataclass(frozen=True)
class NumberField:
    notation: Notation
    mean: float
    deviation: float

    def block(self, cells: pd.Series) -> NDArray[np.float64]:
        return self.scaled(self.notation.read(cells))

    def scaled(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """A missing value counts as the mean."""
        scaled = (values - self.mean) / self.deviation
        scaled[np.isnan(scaled)] = 0
        return scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)[:, None]


@dataclass(frozen=True)
class CategoryField:
    names: list[str]

    def block(self, cells: pd.Series) -> NDArray[np.bool_]:
        return self.one_hot(*_categories(cells))

    def one_hot(self, codes: NDArray[np.intp], names: list[str]) -> NDArray[np.bool_]:
        """A category that the pool did not have marks no column."""
        columns = {name: column for column, name in enumerate(self.names)}
        places = np.array([columns.get(name, -1) for name in names])
        return np.asarray(places[codes, None] == np.arange(len(columns)))


def fit_numbers(numbers: Numbers) -> tuple[NumberField, NDArray[np.float64]]:
    values = pd.Series(numbers.values)
    fitted = NumberField(numbers.notation, float(values.mean()), float(values.std(ddof=0) or 1))
    return fitted, fitted.scaled(numbers.values)


def fit_categories(cells: pd.Series) -> tuple[CategoryField, NDArray[np.bool_]] | None:
    """None if the cells are free text."""
    codes, names = _categories(cells)
    distinct = set(names)
    if len(distinct) > _MOST_CATEGORIES:
        return None
    if np.median([len(name.split()) for name in distinct]) > _MOST_WORDS_IN_CATEGORY:
        return None
    fitted = CategoryField(sorted(distinct))
    return fitted, fitted.one_hot(codes, names)


def _categories(cells: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    """Each cell's place in a list, and that list of category names."""
    codes, spellings = pd.factorize(cells.to_numpy())
    folded = (spelling.casefold() for spelling in spellings)
    return codes, ["" if name in BLANKS else name for name in folded]

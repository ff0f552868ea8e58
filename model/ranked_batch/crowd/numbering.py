"""Numbers the values of a column in order of first appearance."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranked_batch.arrays import Rows

type Column = list[Any] | NDArray[np.integer[Any]]

# Ids below this times their count are looked up in a table. Set by judgement, to bound its memory.
MOST_TABLE_PER_VALUE = 8


def numbered(name: str, column: Column, more: Collection[Any] = ()) -> tuple[Rows, list[Any]]:
    """A number for each value of the column and then of `more`, and the distinct values."""
    try:
        numbers, names = _by_hash(column) if isinstance(column, list) else _by_table(column)
        if not more:
            return numbers, names
        later, all_names = _by_hash([*names, *more])
    except TypeError as error:
        raise ValueError(f"{name} must hold names or numbers; got an {error}") from None
    return np.append(numbers, later[len(names) :]), all_names


def _by_hash(values: list[Any]) -> tuple[Rows, list[Any]]:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.intp, len(values)), list(numbers)


def _by_table(values: NDArray[np.integer[Any]]) -> tuple[Rows, list[Any]]:
    """Makes no Python object for each value, which would cost as much as the inference."""
    length = len(values)
    fits = values.min(initial=0) >= 0 and int(values.max(initial=0)) < MOST_TABLE_PER_VALUE * length
    keys = np.asarray(values, np.intp) if fits else np.unique(values, return_inverse=True)[1]
    table = np.full(keys.max(initial=0) + 1, length)
    np.minimum.at(table, keys, np.arange(length))
    firsts = np.sort(table[table < length])
    table[keys[firsts]] = np.arange(len(firsts))
    return table[keys], values[firsts].tolist()

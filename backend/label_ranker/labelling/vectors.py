"""Reads a user's own vector from a task's field."""

import re
from typing import Any

_MOST_NUMBERS = 20_000  # Well above the length of common embeddings.
_LARGEST = 1e15  # Sums of squares of smaller numbers stay finite in float32.
_SEPARATORS = re.compile(r"[\s,;\[\](){}]+")


def vector_bytes(value: Any) -> bytes:
    """Give a list of finite numbers, or its text, as float32. Anything else gives b""."""
    # Imported here, as the commands that only read the store must start quickly.
    import numpy as np

    if isinstance(value, str):
        value = [part for part in _SEPARATORS.split(value[: 40 * _MOST_NUMBERS]) if part]
    try:
        numbers = np.array(value, np.float64).squeeze()
    except ValueError, TypeError, OverflowError:
        return b""
    if numbers.ndim != 1 or len(numbers) > _MOST_NUMBERS or not (abs(numbers) < _LARGEST).all():
        return b""
    return numbers.astype(np.float32).tobytes()

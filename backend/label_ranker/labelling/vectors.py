"""A user's own vector, from a task's field."""

import re
from typing import Any

_MOST_NUMBERS = 20_000
_LARGEST = 1e15
_SEPARATORS = re.compile(r"[\s,;\[\](){}]+")


def vector_bytes(value: Any) -> bytes:
    """As float32, or empty if it is no list of finite numbers. A CSV import makes it text."""
    # Imported here, as the commands that only read the store must start quickly.
    import numpy as np

    if isinstance(value, str):
        value = [part for part in _SEPARATORS.split(value[: 40 * _MOST_NUMBERS]) if part]
    try:
        numbers = np.array(value, np.float64).squeeze()
    except (ValueError, TypeError, OverflowError):
        return b""
    is_vector = numbers.ndim == 1 and len(numbers) <= _MOST_NUMBERS
    return (
        numbers.astype(np.float32).tobytes()
        if is_vector and (abs(numbers) < _LARGEST).all()
        else b""
    )

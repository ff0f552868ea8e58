"""Values as any database takes them. Label Studio's JSON can carry more than that."""

import json
from typing import Any

# Sums of smaller numbers stay finite.
_LARGEST = 1e15


def storable(text: str) -> str:
    """Without NUL and halves of surrogate pairs. The length stays, as spans count characters."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def storable_number(number: float | None) -> float | None:
    """None for NaN and infinity, which strict JSON lacks."""
    return number if number is not None and abs(number) < _LARGEST else None


def storable_result(result: list[Any]) -> list[Any]:
    """Another model's pre-label is copied as it is, or not at all."""
    try:
        content = json.dumps(result, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return []
    return [] if rb"\u0000" in content.replace(rb"\\", b"") else result

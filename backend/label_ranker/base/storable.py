"""Makes values fit for any database, as Label Studio's JSON can carry some that are not."""

import json
from typing import Any

_LARGEST = 1e15  # Far above any real score or time, yet sums of such numbers stay finite.


def storable(text: str) -> str:
    """Replace NUL and halves of surrogate pairs. The length stays, as spans count characters."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def storable_number(number: float | None) -> float | None:
    """Give the number, or None if it is NaN, infinite or absurdly large."""
    return number if number is not None and abs(number) < _LARGEST else None


def storable_result(result: list[Any]) -> list[Any]:
    """Give another model's result unchanged if it can be stored, and else an empty one."""
    try:
        content = json.dumps(result, allow_nan=False, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        return []
    return [] if rb"\u0000" in content.replace(rb"\\", b"") else result

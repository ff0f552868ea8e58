"""Takes a caller's task data, whose files are at hand and are never fetched."""

from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from label_ranker.errors import Problem
from label_ranker.label_studio.payloads import Task
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.reading import ReadTask, read_task
from label_ranker.media.data_uris import is_data_uri, read_data_uri
from label_ranker.media.failures import Unreadable


def read_given(place: int, data: Any, config: LabellingConfig) -> ReadTask:
    fields = config.read_fields
    plain = _as_json(data)
    if not isinstance(plain, dict) or all(field.look_up(plain) is None for field in fields):
        names = " or ".join(repr(field.name) for field in fields)
        raise Problem(f"tasks[{place}] must be a dict with the field {names}.")
    now = datetime.now(UTC)
    task = Task(id=place, data=plain, is_labeled=False, overlap=1, updated_at=now, annotations=[])
    return read_task(task, config)


def read_files(files: list[tuple[int, str]]) -> list[bytes | Unreadable]:
    return [_read_file(address) for _, address in files]


def _read_file(address: str) -> bytes | Unreadable:
    try:
        if is_data_uri(address):
            return read_data_uri(address, most_bytes=4 * len(address))
        if Path(address).is_file():
            return Path(address).read_bytes()
    except Unreadable as reason:
        return reason
    except OSError as error:
        return Unreadable(f"it cannot be read ({error.strerror})")
    return Unreadable(
        "no such file; give its bytes, a data URI or a local path, as nothing is fetched"
    )


def _as_json(value: Any) -> Any:
    """Python's own forms of files and vectors, as Label Studio would hold them."""
    match value:
        case Mapping():
            return {str(key): _as_json(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_as_json, value))
        case bytes() | bytearray():
            return f"data:application/octet-stream;base64,{b64encode(value).decode()}"
        case Path():
            return str(value.absolute())
        case np.ndarray():
            return value.tolist()
    return value

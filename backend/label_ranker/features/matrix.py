"""Builds a project's feature matrix, encoding only the texts that are new."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from label_ranker.features.columns import split_columns
from label_ranker.features.encoders import Encoder, Encoders
from label_ranker.options import Options
from label_ranker.store import Store
from label_ranker.store.tables import Project
from label_ranker.store.tasks import digest
from label_ranker.store.vectors import Vectors

_TEXTS_AT_ONCE = 256
Shown = dict[int, dict[str, str]]


@dataclass(frozen=True)
class Features:
    """One row for each task that is encoded so far, by ascending task id."""

    task_ids: NDArray[np.int64]
    matrix: Any
    is_complete: bool
    note: str | None = None


def build_features(store: Store, encoders: Encoders, project: Project, seconds: float) -> Features:
    """Encode for about `seconds` at most, and return what is ready by then."""

    def encode(encoder: Encoder, texts: dict[bytes, str]) -> dict[bytes, bytes]:
        return _encode(encoder, store.vectors(project.id, encoder.name), texts, seconds)

    return _features(store.tasks(project.id).shown_values(), encoders, project.options, encode)


def features_without_saving(
    store: Store, encoders: Encoders, project_id: int, options: Options, tasks: Shown
) -> Features:
    """For a command, which may run while the worker is saving the same vectors."""

    def encode(encoder: Encoder, texts: dict[bytes, str]) -> dict[bytes, bytes]:
        encoded = store.vectors(project_id, encoder.name).all()
        missing = [key for key in texts if key not in encoded]
        new = encoder.encode([texts[key] for key in missing]) if missing else []
        return encoded | dict(zip(missing, new, strict=True))

    return _features(tasks, encoders, options, encode)


def _features(
    tasks: Shown,
    encoders: Encoders,
    options: Options,
    encode: Callable[[Encoder, dict[bytes, str]], dict[bytes, bytes]],
) -> Features:
    task_ids = np.fromiter(tasks, dtype=np.int64)
    columns = split_columns(list(tasks.values()))
    doubt = columns.doubt and (
        f"{columns.doubt} A comma is taken for thousands and a point for decimals. "
        "If that is wrong, import the values as plain numbers."
    )
    if not any(columns.texts):
        return Features(task_ids, columns.table, is_complete=True, note=doubt)

    encoder, note = encoders.choose(options.text_features)
    keys = [digest(text) for text in columns.texts]
    texts = dict(zip(keys, columns.texts, strict=True))
    encoded = encode(encoder, texts)
    ready = [row for row, key in enumerate(keys) if key in encoded]
    text_matrix = encoder.matrix([encoded[keys[row]] for row in ready])
    matrix = columns.beside_text(text_matrix, ready)
    return Features(
        task_ids[ready], matrix, is_complete=len(ready) == len(keys), note=note or doubt
    )


def _encode(
    encoder: Encoder, cache: Vectors, texts: dict[bytes, str], seconds: float
) -> dict[bytes, bytes]:
    encoded = cache.all()
    cache.delete([key for key in encoded if key not in texts])
    missing = [key for key in texts if key not in encoded]
    # Imports are often sorted by class, and a first ranking should not see only one.
    random.Random(0).shuffle(missing)
    deadline = time.monotonic() + seconds
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        keys = missing[start : start + _TEXTS_AT_ONCE]
        new = dict(zip(keys, encoder.encode([texts[key] for key in keys]), strict=True))
        cache.add(new)
        encoded |= new
        if time.monotonic() > deadline:
            break
    return encoded

"""A file's rows as the arrays that the method takes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from label_ranker.features.encoders import Encoder
from label_ranker.features.matrix import join_text_and_table
from label_ranker.files.contents import Contents

_TEXTS_AT_ONCE = 512


@dataclass(frozen=True)
class Dataset:
    """Features `X`, and in `y` each row's place in `classes`, -1 where it is unlabelled."""

    X: Any
    y: NDArray[np.intp]
    classes: list[str]


def make_dataset(
    contents: Contents, encoder: Encoder | None, on_progress: Callable[[int, int], None]
) -> Dataset:
    """`encoder` is None for a table without text. `on_progress` gets texts done and in all."""
    y = pd.Index(contents.classes, dtype=object).get_indexer(contents.labels).astype(np.intp)
    columns = contents.columns
    if encoder is None:
        return Dataset(columns.table, y, contents.classes)
    # Sorted, as a sentence vector depends a little on the texts that are encoded with it.
    texts = sorted(set(columns.texts))
    encoded: dict[str, bytes] = {}
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        on_progress(start, len(texts))
        batch = texts[start : start + _TEXTS_AT_ONCE]
        encoded.update(zip(batch, encoder.encode(batch), strict=True))
    vectors = encoder.matrix([encoded[text] for text in columns.texts])
    return Dataset(join_text_and_table(vectors, columns, slice(None)), y, contents.classes)

"""A file's rows as the matrix that the method takes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from label_ranker.features.tables.columns import Columns

if TYPE_CHECKING:
    from label_ranker.features.texts.encoders import Encoder

TEXTS_AT_ONCE = 512


def feature_matrix(
    columns: Columns,
    rows: NDArray[np.intp] | slice,
    encoder: "Encoder",
    progress: Callable[[int, int], object],
) -> Any:
    """Encodes only these rows. `progress` gets the texts done and the texts in all."""
    texts = np.array(columns.texts, dtype=object)[rows].tolist()
    # Sorted, as a sentence vector depends a little on the texts that are encoded with it.
    distinct = sorted(set(texts))
    encoded: dict[str, bytes] = {}
    for start in range(0, len(distinct), TEXTS_AT_ONCE):
        progress(start, len(distinct))
        batch = distinct[start : start + TEXTS_AT_ONCE]
        encoded.update(zip(batch, encoder.encode(batch), strict=True))
    return columns.beside_text(encoder.matrix([encoded[text] for text in texts]), rows)

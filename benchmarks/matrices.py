"""The features of a whole pool at once, without the pipeline's cache."""

from collections.abc import Sequence
from typing import Any

from label_ranker.features.encoding import Encoder


def matrix_of(encoder: Encoder, encoded: Sequence[Any]) -> Any:
    """Fit the encoder to these encoded items, and give their matrix."""
    return encoder.fit(encoded).matrix(encoded)

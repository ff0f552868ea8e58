"""Subtracts a pool's mean from its image vectors, since one project's images are much alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# The descriptor's weight beside the model's 1, set by judgement. The model ignores where things
# are, which for plain shapes such as digits is the best clue.
_DESCRIPTOR_WEIGHT = 0.7


@dataclass(frozen=True)
class ImageCentre:
    """The mean of a pool's image vectors."""

    mean: NDArray[np.float32]
    model_columns: int  # Before the descriptor's. 0 without a model.

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        """Give each image's direction from the mean, at unit length."""
        rows = _unpacked(encoded, len(self.mean))
        rows -= self.mean
        if not self.model_columns:
            return _as_directions(rows)
        _, descriptors = map(_as_directions, np.hsplit(rows, [self.model_columns]))
        descriptors *= _DESCRIPTOR_WEIGHT
        rows /= np.hypot(1, _DESCRIPTOR_WEIGHT)
        return rows


def fit_centre(encoded: Sequence[bytes], model_columns: int = 0) -> ImageCentre:
    """Take the mean of a pool's encoded images."""
    mean = _unpacked(encoded, -1).mean(axis=0, dtype=np.float64)
    return ImageCentre(mean.astype(np.float32), model_columns)


def _unpacked(encoded: Sequence[bytes], columns: int) -> NDArray[np.float32]:
    halves = np.frombuffer(b"".join(encoded), np.float16)
    return halves.reshape(len(encoded), columns).astype(np.float32)


def _as_directions(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    # An image that is the mean itself, as in a pool of one, has no direction left.
    rows[~rows.any(axis=1), 0] = 1
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows

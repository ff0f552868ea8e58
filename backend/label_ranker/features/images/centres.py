"""Takes from image vectors what all of a pool's share, which in one project is most of each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# The model ignores where things are, which for plain shapes such as digits is the best clue.
_DESCRIPTOR_WEIGHT = 0.7


@dataclass(frozen=True)
class ImageCentre:
    mean: NDArray[np.float32]
    model_columns: int  # Before the descriptor's. 0 without a model.

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        return self.centred(_unpacked(encoded, len(self.mean)))

    def centred(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """At unit length. It overwrites the rows."""
        rows -= self.mean
        if not self.model_columns:
            return _as_directions(rows)
        _, light = map(_as_directions, np.hsplit(rows, [self.model_columns]))
        light *= _DESCRIPTOR_WEIGHT
        rows /= np.hypot(1, _DESCRIPTOR_WEIGHT)
        return rows


def fit_centre(
    encoded: Sequence[bytes], model_columns: int = 0
) -> tuple[ImageCentre, NDArray[np.float32]]:
    rows = _unpacked(encoded, -1)
    fitted = ImageCentre(rows.mean(axis=0, dtype=np.float64).astype(np.float32), model_columns)
    return fitted, fitted.centred(rows)


def _unpacked(encoded: Sequence[bytes], columns: int) -> NDArray[np.float32]:
    halves = np.frombuffer(b"".join(encoded), np.float16)
    return halves.reshape(len(encoded), columns).astype(np.float32)


def _as_directions(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    # An image that is the mean itself, as in a pool of one, has no direction left.
    rows[~rows.any(axis=1), 0] = 1
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows

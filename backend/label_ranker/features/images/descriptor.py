"""Describes an image without a model: by its colours, its layout and its edges."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from label_ranker.features.encoding import Encoder
from label_ranker.features.images.centres import ImageCentre, fit_centre
from label_ranker.features.images.decoding import Pixels, decode_square
from label_ranker.media.failures import Unreadable
from ranked_batch.cores import on_all_cores

# The descriptor's grain, set by judgement: pixels across, levels of each primary colour, cells
# across, and directions of edges. Cached vectors and model files depend on all four.
_SIDE = 32
_LEVELS = 4
_CELLS = 4
_DIRECTIONS = 8
_CELL_OF_PIXEL = np.add.outer(
    np.arange(_SIDE) * _CELLS // _SIDE * _CELLS, np.arange(_SIDE) * _CELLS // _SIDE
)
_CHROMA = np.array([[1, 0.5], [-1, 0.5], [0, -1]], np.float32)


class ImageDescriptor(Encoder):
    """The image encoder that needs no pretrained model."""

    name = "colours, layout and edges"

    def encode(self, files: Sequence[bytes]) -> list[bytes | Unreadable]:
        """Describe each image file, or say why it cannot be read."""
        squares = on_all_cores(lambda file: decode_square(file, _SIDE), files)
        return [each if isinstance(each, Unreadable) else describe(each) for each in squares]

    def fit(self, encoded: Sequence[bytes]) -> ImageCentre:
        """Learn the pool's mean."""
        return fit_centre(encoded)


def describe(square: Pixels) -> bytes:
    """Give a square image's colour histogram, coarse layout and edges, as float16."""
    pixels = np.asarray(Image.fromarray(square).resize((_SIDE, _SIDE), Image.Resampling.BICUBIC))
    colour = pixels / np.float32(255)
    grey = colour.mean(axis=2)
    parts = [
        _palette(pixels),
        _cell_means(grey, 2 * _CELLS) / _CELLS,
        _cell_means(colour @ _CHROMA, _CELLS) / _CELLS,
        _edges(grey),
    ]
    return np.concatenate(parts).astype(np.float16).tobytes()


def _palette(pixels: Pixels) -> NDArray[np.float64]:
    colours = (pixels // (256 // _LEVELS)) @ (_LEVELS ** np.arange(3))
    return np.asarray(np.sqrt(np.bincount(colours.ravel(), minlength=_LEVELS**3) / colours.size))


def _cell_means(values: NDArray[np.floating], cells: int) -> NDArray[np.floating]:
    by_cell = values.reshape(cells, _SIDE // cells, cells, _SIDE // cells, -1)
    return np.ravel(by_cell.mean(axis=(1, 3)))


def _edges(grey: NDArray[np.floating]) -> NDArray[np.float64]:
    """Measure how strong the edges of each direction are in each cell."""
    down, right = np.gradient(grey)
    direction = np.rint(np.arctan2(down, right) / (2 * np.pi) * _DIRECTIONS).astype(int)
    bins = _CELL_OF_PIXEL * _DIRECTIONS + direction % _DIRECTIONS
    strength = np.bincount(bins.ravel(), np.hypot(down, right).ravel(), _CELLS**2 * _DIRECTIONS)
    return np.asarray(np.sqrt(strength / (strength.sum() or 1)))

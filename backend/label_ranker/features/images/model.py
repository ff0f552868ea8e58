"""Image vectors from DINOv2 (Oquab et al., 2023). It needs the extra `images`."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from label_ranker.features.encoding import Encoder, onnx_session, pretrained_file
from label_ranker.features.images.centres import ImageCentre, fit_centre
from label_ranker.features.images.decoding import Pixels, decode_square
from label_ranker.features.images.descriptor import describe
from label_ranker.features.images.graph import build_graph, patch_positions
from label_ranker.media.failures import Unreadable
from ranked_batch.cores import on_all_cores

SIDE = 224  # Pixels across, as DINOv2 is usually run.
# Tiny images gain little from the usual side, and half is much faster.
# docs/results/labels-saved.md compares them.
TINY_SIDE = 112


class ImageModel(Encoder):
    """Encodes an image as the model's vector and the descriptor. `model` is a name or folder."""

    def __init__(self, model: str, sides: tuple[int, int] = (SIDE, TINY_SIDE)) -> None:
        self.name, self.pretrained = f"images:{model}:{sides[0]}:{sides[1]}", model
        config = json.loads(Path(pretrained_file(model, "config.json")).read_text())
        if config.get("model_type") != "dinov2" or config.get("use_swiglu_ffn"):
            raise ValueError("it is not DINOv2 small, base or large")
        self._patch = config["patch_size"]
        self._columns = config["hidden_size"]
        weights = load_file(pretrained_file(model, "model.safetensors"))
        self._sides = [side - side % self._patch for side in sides]
        self._positions = {
            side: patch_positions(weights, side // self._patch) for side in self._sides
        }
        self._session = onnx_session(build_graph(config, weights))

    def encode(self, files: Sequence[bytes]) -> list[bytes | Unreadable]:
        """Encode each image file, or say why it cannot be read."""
        # One image a run: rounding is scaled to the input, so a batch would sway each vector.
        return on_all_cores(self._encode, files)

    def fit(self, encoded: Sequence[bytes]) -> ImageCentre:
        """Learn the pool's mean."""
        return fit_centre(encoded, self._columns)

    def vector(self, pixels: Pixels) -> NDArray[np.float32]:
        """Give the model's own vector for a square image, at unit length."""
        across = len(pixels) // self._patch
        grid = pixels.reshape(across, self._patch, across, self._patch, 3)
        patches = grid.swapaxes(1, 2).reshape(-1, 3).astype(np.float32)
        inputs = {"patches": patches, "positions": self._positions[len(pixels)]}
        summary: NDArray[np.float32] = self._session.run(None, inputs)[0][0, 0]
        return summary / np.linalg.norm(summary)

    def _encode(self, file: bytes) -> bytes | Unreadable:
        pixels = decode_square(file, *self._sides)
        if isinstance(pixels, Unreadable):
            return pixels
        return self.vector(pixels).astype(np.float16).tobytes() + describe(pixels)

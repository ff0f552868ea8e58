"""Image vectors from DINOv2 (Oquab et al., 2023). It needs the extra `images`."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

from label_ranker.features.image_decoding import Pixels, decode_square
from label_ranker.features.image_descriptor import centred, describe, unpacked
from label_ranker.features.image_graph import build_graph
from label_ranker.media.failures import Unreadable
from ranked_batch.cores import on_all_cores

# Half the usual side, which is 3.4 times as fast. docs/media.md has the comparison.
SIDE = 112
# The model ignores where things are, which for plain shapes such as digits is the best clue.
_DESCRIPTOR_WEIGHT = 0.7


class ImageModel:
    """The model's vector beside the light descriptor. `model` is a hub name or a folder."""

    def __init__(self, model: str, side: int = SIDE) -> None:
        self.name = f"images:{model}:{side}"
        config = json.loads(_locate(model, "config.json").read_text())
        if config.get("model_type") != "dinov2" or config.get("use_swiglu_ffn"):
            raise ValueError("it is not DINOv2 small, base or large")
        self._patch = config["patch_size"]
        self._columns = config["hidden_size"]
        self._across = side // self._patch
        graph = build_graph(config, load_file(_locate(model, "model.safetensors")), self._across)
        options = onnxruntime.SessionOptions()
        # Cores that each take whole images never wait for one another.
        options.intra_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, files: Sequence[bytes]) -> list[bytes | Unreadable]:
        # One image a run: rounding is scaled to the input, so a batch would sway each vector.
        return on_all_cores(self._encode, files)

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        own, light = map(centred, np.hsplit(unpacked(encoded), [self._columns]))
        rows = np.hstack([own, _DESCRIPTOR_WEIGHT * light], dtype=np.float32)
        rows /= np.hypot(1, _DESCRIPTOR_WEIGHT)
        return rows

    def vector(self, pixels: Pixels) -> NDArray[np.float32]:
        """The model's own, at unit length."""
        grid = pixels.reshape(self._across, self._patch, self._across, self._patch, 3)
        patches = grid.swapaxes(1, 2).reshape(-1, 3).astype(np.float32)
        summary: NDArray[np.float32] = self._session.run(None, {"patches": patches})[0][0, 0]
        return summary / np.linalg.norm(summary)

    def _encode(self, file: bytes) -> bytes | Unreadable:
        pixels = decode_square(file, self._across * self._patch)
        if isinstance(pixels, Unreadable):
            return pixels
        return self.vector(pixels).astype(np.float16).tobytes() + describe(pixels)


def _locate(model: str, file: str) -> Path:
    return Path(model, file) if Path(model).is_dir() else Path(hf_hub_download(model, file))

"""Sentence vectors from a small ONNX model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from tokenizers import Encoding, Tokenizer, Truncation

_MODEL_FILE = "onnx/model_quantized.onnx"
_TOKENIZER_FILE = "tokenizer.json"
_MOST_TOKENS = 128
# Enough to fill the tokens; tokenizing the rest would be wasted.
_MOST_CHARACTERS = 1_500
_BATCH = 32


class SentenceEncoder:
    """Mean-pooled, unit-length vectors. `model` is a Hugging Face name or a folder."""

    def __init__(self, model: str) -> None:
        self.name = f"sentences:{model}"
        self._tokenizer = Tokenizer.from_file(_locate(model, _TOKENIZER_FILE)).compile()
        options = onnxruntime.SessionOptions()
        # Spinning threads would take a core from live rounds.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            _locate(model, _MODEL_FILE), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        tokens = self._tokenizer.encode_batch(
            [text[:_MOST_CHARACTERS] for text in texts],
            padding=None,
            truncation=Truncation(max_length=_MOST_TOKENS),
        )
        # Batches of like length need little padding.
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        encoded = [b""] * len(texts)
        for start in range(0, len(texts), _BATCH):
            rows = by_length[start : start + _BATCH]
            for row, vector in zip(rows, self._run([tokens[row] for row in rows]), strict=True):
                encoded[row] = vector.astype(np.float16).tobytes()
        return encoded

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        halves = np.frombuffer(b"".join(encoded), dtype=np.float16)
        return halves.reshape(len(encoded), -1).astype(np.float32)

    def _run(self, batch: list[Encoding]) -> NDArray[np.float32]:
        lengths = np.array([len(tokens) for tokens in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate([tokens.ids for tokens in batch])
        inputs = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        needed = {entry.name: inputs[entry.name] for entry in self._session.get_inputs()}
        by_token = self._session.run(None, needed)[0]
        vectors: NDArray[np.float32] = normalize((by_token * mask[:, :, None]).sum(axis=1))
        return vectors


def _locate(model: str, file: str) -> str:
    return str(Path(model, file)) if Path(model).is_dir() else hf_hub_download(model, file)

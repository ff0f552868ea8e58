"""Sentence vectors from a small ONNX model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, Truncation

from label_ranker.features.encoding import Encoder, onnx_session, pretrained_file
from ranked_batch.cores import on_all_cores

MODEL_FILE = "onnx/model_quantized.onnx"
MOST_TOKENS = 128  # Read of each text. By judgement: time grows with it, and openings tell most.
_MOST_CHARACTERS = 1_500  # Enough to fill the tokens; tokenizing the rest would be wasted.
# Larger batches fall out of the processor's cache, and take longer for each text.
_TOKENS_IN_BATCH = 320


@dataclass(frozen=True)
class Sentences:
    """The `Fitted` of sentence vectors. It is empty, as they learn nothing from the pool."""

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        """Stack the vectors."""
        halves = np.frombuffer(b"".join(encoded), dtype=np.float16)
        return halves.reshape(len(encoded), -1).astype(np.float32)


class SentenceEncoder(Encoder):
    """Encodes a text as the mean of its tokens' vectors. `model` is a hub name or a folder."""

    def __init__(self, model: str) -> None:
        self.name, self.pretrained = f"sentences:{model}", model
        self.tokens_in_batch = _TOKENS_IN_BATCH
        self._tokenizer = Tokenizer.from_file(pretrained_file(model, "tokenizer.json")).compile()
        self._session = onnx_session(pretrained_file(model, MODEL_FILE))
        self._columns = self._run(self._tokenized(["text"])).shape[1]

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Give each text's unit vector as float16, and zeros for an empty text."""
        tokens = self._tokenized(texts)
        lengths = {row: len(tokens[row]) for row, text in enumerate(texts) if text}
        batches = list(_batches(lengths, self.tokens_in_batch))
        results = on_all_cores(lambda rows: self._run([tokens[row] for row in rows]), batches)
        # The model's own vector for an empty text is fairly close to every other.
        vectors = np.zeros((len(texts), self._columns), np.float16)
        for rows, result in zip(batches, results, strict=True):
            vectors[rows] = result
        return [vector.tobytes() for vector in vectors]

    def fit(self, encoded: Sequence[bytes]) -> Sentences:
        """Learn nothing."""
        return Sentences()

    def letters_per_token(self, texts: Sequence[str]) -> list[float]:
        """Measure how well the model reads each text: low if it has to spell the text out."""
        ids = [tokens.ids for tokens in self._tokenized(texts)]
        known = (self._tokenizer.decode(some, skip_special_tokens=True) for some in ids)
        return [
            len(text.replace(" ", "")) / len(some) for text, some in zip(known, ids, strict=True)
        ]

    def reads_alike(self, one: str, other: str) -> bool:
        """Whether two long texts are the same as far as the model reads."""
        # A token has a character at least, so this spares nearly all pairs the tokenizer.
        if one[:MOST_TOKENS] != other[:MOST_TOKENS]:
            return False
        first, second = self._tokenized([one, other])
        return bool(first.ids == second.ids)

    def _tokenized(self, texts: Sequence[str]) -> list[Encoding]:
        return self._tokenizer.encode_batch(
            [text[:_MOST_CHARACTERS] for text in texts],
            padding=None,
            truncation=Truncation(max_length=MOST_TOKENS),
        )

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
        sums = (mask[:, None, :] @ by_token)[:, 0]
        vectors: NDArray[np.float32] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors


def _batches(lengths: dict[int, int], tokens: int) -> Iterator[list[int]]:
    """Group rows of like length, which need little padding."""
    longest_first = sorted(lengths, key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(longest_first):
        stop = start + max(tokens // lengths[longest_first[start]], 1)
        yield longest_first[start:stop]
        start = stop

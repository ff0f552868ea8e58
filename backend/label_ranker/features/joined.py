"""The default text features: a sentence vector and the pool's own topics, side by side."""

import struct
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from label_ranker.features.sentences import SentenceEncoder
from label_ranker.features.topics import TopicEncoder

_TOPICS = 128
_MOST_TOPICS = 3 * _TOPICS
# With fewer, a topic would only repeat single texts, and no longer relate them.
_TEXTS_PER_TOPIC = 8
# About what English has. At this, the sentence vector counts as much as the topics.
_EVEN_LETTERS_PER_TOKEN = 2.7
_HEADER = struct.Struct("<If")  # The bytes in the sentence vector, and the letters per token.


class JoinedEncoder:
    """The sentence vector counts for as much as its model can read of the pool's language."""

    def __init__(self, sentences: SentenceEncoder) -> None:
        self._sentences = sentences
        self.name = f"{sentences.name}, {TopicEncoder.name}"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        parts = zip(
            self._sentences.encode(texts),
            self._sentences.letters_per_token(texts),
            TopicEncoder.encode(texts),
            strict=True,
        )
        return [
            _HEADER.pack(len(vector), letters) + vector + terms for vector, letters, terms in parts
        ]

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        sizes, letters = zip(*map(_HEADER.unpack_from, encoded), strict=True)
        end = _HEADER.size + sizes[0]
        vectors = self._sentences.matrix([row[_HEADER.size : end] for row in encoded])
        # Empty texts say nothing about the language.
        readability = (
            fmean(np.compress(vectors.any(axis=1), letters).tolist() or [0])
            / _EVEN_LETTERS_PER_TOKEN
        )
        vectors *= readability
        topics = TopicEncoder(_topic_count(readability, len(encoded))).matrix(
            [row[end:] for row in encoded]
        )
        joined: NDArray[np.float32] = normalize(np.hstack([vectors, topics]), copy=False)
        return joined


def _topic_count(readability: float, texts: int) -> int:
    """The less the model can read, the more of the detail the topics have to carry."""
    wanted = _TOPICS * round(1 / max(readability, _TOPICS / _MOST_TOPICS))
    return max(_TOPICS, min(wanted, texts // _TEXTS_PER_TOPIC))

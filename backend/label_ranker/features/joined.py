"""The default text features: a sentence vector and the pool's own topics, side by side."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from label_ranker.features.fitting import PoolEncoder
from label_ranker.features.sentences import SentenceEncoder, Sentences
from label_ranker.features.topics import TopicEncoder, Topics

_TOPICS = 128
_MOST_TOPICS = 3 * _TOPICS
# With fewer, a topic would only repeat single texts, and no longer relate them.
_TEXTS_PER_TOPIC = 8
# About what English has. At this, the sentence vector counts as much as the topics.
_EVEN_LETTERS_PER_TOKEN = 2.7
_HEADER = struct.Struct("<If")  # The bytes in the sentence vector, and the letters per token.


@dataclass(frozen=True)
class Joined:
    readability: float
    topics: Topics

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        vectors, _, terms = _parts(encoded)
        return self.balanced(vectors, self.topics.matrix(terms))

    def balanced(
        self, vectors: NDArray[np.float32], by_topic: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        vectors *= self.readability
        return np.asarray(normalize(np.hstack([vectors, by_topic]), copy=False))


class JoinedEncoder(PoolEncoder):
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

    def fit(self, encoded: Sequence[bytes]) -> tuple[Joined, NDArray[np.float32]]:
        vectors, letters, terms = _parts(encoded)
        # Empty texts say nothing about the language.
        readability = (
            fmean(np.compress(vectors.any(axis=1), letters).tolist() or [0])
            / _EVEN_LETTERS_PER_TOKEN
        )
        topics, by_topic = TopicEncoder(_topic_count(readability, len(encoded))).fit(terms)
        fitted = Joined(readability, topics)
        return fitted, fitted.balanced(vectors, by_topic)


def _parts(encoded: Sequence[bytes]) -> tuple[NDArray[np.float32], Sequence[float], list[bytes]]:
    """The sentence vectors, the letters per token and the term counts."""
    sizes, letters = zip(*map(_HEADER.unpack_from, encoded), strict=True)
    end = _HEADER.size + sizes[0]
    vectors = Sentences().matrix([row[_HEADER.size : end] for row in encoded])
    return vectors, letters, [row[end:] for row in encoded]


def _topic_count(readability: float, texts: int) -> int:
    """The less the model can read, the more of the detail the topics have to carry."""
    wanted = _TOPICS * round(1 / max(readability, _TOPICS / _MOST_TOPICS))
    return max(_TOPICS, min(wanted, texts // _TEXTS_PER_TOPIC))

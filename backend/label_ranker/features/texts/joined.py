"""The default text features: a sentence vector and the pool's own topics, side by side."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from label_ranker.features.encoding import Encoder
from label_ranker.features.texts.sentences import SentenceEncoder, Sentences
from label_ranker.features.texts.topics import TopicEncoder, Topics, sample_to_learn_from
from ranked_batch.arrays import blocks

_TOPICS = 128
_MOST_TOPICS = 3 * _TOPICS
# With fewer, a topic would only repeat single texts, and no longer relate them.
_TEXTS_PER_TOPIC = 8
# About what English has. At this, the sentence vector counts as much as the topics.
_EVEN_LETTERS_PER_TOKEN = 2.7
_TEXTS_AT_ONCE = 10_000
_HEADER = struct.Struct("<If")  # The bytes in the sentence vector, and the letters per token.


@dataclass(frozen=True)
class Joined:
    readability: float
    topics: Topics

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        """A block at a time, as the steps between take several times the matrix."""
        matrix = None
        for block in blocks(len(encoded), _TEXTS_AT_ONCE):
            sentences, _, terms = _parts(encoded[block])
            vectors = Sentences().matrix(sentences) * np.float32(self.readability)
            rows = np.hstack([vectors, self.topics.matrix(terms)])
            if matrix is None:
                matrix = np.empty((len(encoded), rows.shape[1]), np.float32)
            matrix[block] = normalize(rows, copy=False)
        return np.asarray(matrix)


class JoinedEncoder(Encoder):
    """The sentence vector counts for as much as its model can read of the pool's language."""

    def __init__(self, sentences: SentenceEncoder) -> None:
        self.sentences, self.pretrained = sentences, sentences.pretrained
        self.name = f"{sentences.name}, {TopicEncoder.name}"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        parts = zip(
            self.sentences.encode(texts),
            self.sentences.letters_per_token(texts),
            TopicEncoder.encode(texts),
            strict=True,
        )
        return [
            _HEADER.pack(len(vector), letters) + vector + terms for vector, letters, terms in parts
        ]

    def fit(self, encoded: Sequence[bytes]) -> tuple[Joined, NDArray[np.float32]]:
        vectors, letters, terms = _parts(sample_to_learn_from(encoded))
        # Empty texts say nothing about the language.
        empty = bytes(len(vectors[0]))
        spoken = [each for each, vector in zip(letters, vectors, strict=True) if vector != empty]
        readability = fmean(spoken or [0]) / _EVEN_LETTERS_PER_TOKEN
        topics = TopicEncoder(_topic_count(readability, len(encoded))).learn(terms)
        fitted = Joined(readability, topics)
        return fitted, fitted.matrix(encoded)


def _parts(encoded: Sequence[bytes]) -> tuple[list[bytes], Sequence[float], list[bytes]]:
    """The sentence vectors, the letters per token and the term counts."""
    sizes, letters = zip(*map(_HEADER.unpack_from, encoded), strict=True)
    end = _HEADER.size + sizes[0]
    return [row[_HEADER.size : end] for row in encoded], letters, [row[end:] for row in encoded]


def _topic_count(readability: float, texts: int) -> int:
    """The less the model can read, the more of the detail the topics have to carry."""
    wanted = _TOPICS * round(1 / max(readability, _TOPICS / _MOST_TOPICS))
    return max(_TOPICS, min(wanted, texts // _TEXTS_PER_TOPIC))

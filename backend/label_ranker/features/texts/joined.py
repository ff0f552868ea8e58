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

_TOPICS = 128  # The fewest topics, as for English. Guided by the sets of benchmarks/pipeline.py.
_MOST_TOPICS = 3 * _TOPICS
# With fewer texts for each, a topic would only repeat single texts, and no longer relate them.
_TEXTS_PER_TOPIC = 8
# About what English has. At this, the sentence vector counts as much as the topics.
_EVEN_LETTERS_PER_TOKEN = 2.7
_TEXTS_AT_ONCE = 10_000  # This bounds only the memory.
_HEADER = struct.Struct("<If")  # The bytes in the sentence vector, and the letters per token.


@dataclass(frozen=True)
class Joined:
    """What a pool taught: how well the sentence model reads it (1 for English), and its topics."""

    readability: float
    topics: Topics

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        """Give each text's vector and topics, in blocks, as the steps take much memory."""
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
    """Encodes texts both ways, and weighs the sentence vector by how well its model reads them."""

    def __init__(self, sentences: SentenceEncoder) -> None:
        self.sentences, self.pretrained = sentences, sentences.pretrained
        self.name = f"{sentences.name}, {TopicEncoder.name}"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Pack each text's letters per token, sentence vector and term counts."""
        parts = zip(
            self.sentences.encode(texts),
            self.sentences.letters_per_token(texts),
            TopicEncoder.encode(texts),
            strict=True,
        )
        return [
            _HEADER.pack(len(vector), letters) + vector + terms for vector, letters, terms in parts
        ]

    def fit(self, encoded: Sequence[bytes]) -> Joined:
        """Measure how well the model reads the pool, and learn the pool's topics."""
        vectors, letters, terms = _parts(sample_to_learn_from(encoded))
        # Empty texts say nothing about the language.
        empty = bytes(len(vectors[0]))
        spoken = [each for each, vector in zip(letters, vectors, strict=True) if vector != empty]
        readability = fmean(spoken or [0]) / _EVEN_LETTERS_PER_TOKEN
        return Joined(readability, TopicEncoder(_topic_count(readability, len(encoded))).fit(terms))


def _parts(encoded: Sequence[bytes]) -> tuple[list[bytes], Sequence[float], list[bytes]]:
    """Unpack the sentence vectors, the letters per token and the term counts."""
    sizes, letters = zip(*map(_HEADER.unpack_from, encoded), strict=True)
    end = _HEADER.size + sizes[0]
    return [row[_HEADER.size : end] for row in encoded], letters, [row[end:] for row in encoded]


def _topic_count(readability: float, texts: int) -> int:
    """Choose how many topics to learn: the less the model reads, the more they must carry."""
    wanted = _TOPICS * round(1 / max(readability, _TOPICS / _MOST_TOPICS))
    return max(_TOPICS, min(wanted, texts // _TEXTS_PER_TOPIC))

"""TF-IDF over words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from label_ranker.features.encoding import Encoder
from label_ranker.features.texts.terms import count_words, packed, unpacked

_RARE_COLUMNS = 8_192  # Shared by the words that only one text has. Set by judgement.


@dataclass(frozen=True)
class WordWeights:
    """How rare each word is in a pool, and which words get a column of their own."""

    rarities: NDArray[np.float32]  # For each hash.
    shared: NDArray[np.intp]  # The hashes that get a column of their own.

    def matrix(self, encoded: Sequence[bytes]) -> sparse.csr_matrix:
        """Give each text's TF-IDF as a sparse row of unit length."""
        counts = unpacked(encoded)
        column = np.arange(counts.shape[1], dtype=np.int32) % _RARE_COLUMNS
        column[self.shared] = _RARE_COLUMNS + np.arange(len(self.shared))
        weights = weighted(counts, self.rarities)
        narrow = sparse.csr_matrix(
            (weights.data, column[weights.indices], weights.indptr),
            shape=(counts.shape[0], _RARE_COLUMNS + len(self.shared)),
        )
        narrow.sum_duplicates()
        # Two of a text's rare terms can fall in one column, which lengthens its row.
        return normalize(narrow, copy=False)


class TfidfEncoder(Encoder):
    """Encodes a text as its word counts, which need no vocabulary and so can be cached."""

    name = "words"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """Count each text's words."""
        return packed(count_words(texts))

    def fit(self, encoded: Sequence[bytes]) -> WordWeights:
        """Learn how rare each word is."""
        counts = unpacked(encoded)
        # Most terms are in one text only. They set it apart just as well from a few shared columns.
        shared = np.flatnonzero(np.bincount(counts.indices) > 1)
        return WordWeights(rarities_of(counts), shared)


def rarities_of(counts: sparse.csr_matrix) -> NDArray[np.float32]:
    """Give each column's inverse document frequency."""
    return np.asarray(TfidfTransformer().fit(counts).idf_)


def weighted(counts: sparse.csr_matrix, rarities: NDArray[np.float32]) -> sparse.csr_matrix:
    """Turn counts into sublinear TF-IDF at unit length, in place."""
    counts.data = (np.log(counts.data) + 1) * rarities[counts.indices]
    return normalize(counts, copy=False)

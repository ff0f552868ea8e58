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

_RARE_COLUMNS = 8_192


@dataclass(frozen=True)
class WordWeights:
    rarities: NDArray[np.float32]  # For each hash.
    shared: NDArray[np.intp]  # The hashes that get a column of their own.

    def matrix(self, encoded: Sequence[bytes]) -> sparse.csr_matrix:
        return self.of_counts(unpacked(encoded))

    def of_counts(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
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
    """A text's term counts need no vocabulary, so they can be kept; the weights need the pool."""

    name = "words"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        return packed(count_words(texts))

    def fit(self, encoded: Sequence[bytes]) -> tuple[WordWeights, sparse.csr_matrix]:
        counts = unpacked(encoded)
        # Most terms are in one text only. They set it apart just as well from a few shared columns.
        shared = np.flatnonzero(np.bincount(counts.indices) > 1)
        fitted = WordWeights(rarities_of(counts), shared)
        return fitted, fitted.of_counts(counts)


def rarities_of(counts: sparse.csr_matrix) -> NDArray[np.float32]:
    """Each column's inverse document frequency."""
    return np.asarray(TfidfTransformer().fit(counts).idf_)


def weighted(counts: sparse.csr_matrix, rarities: NDArray[np.float32]) -> sparse.csr_matrix:
    """Sublinear TF-IDF at unit length. It overwrites the counts."""
    counts.data = (np.log(counts.data) + 1) * rarities[counts.indices]
    return normalize(counts, copy=False)

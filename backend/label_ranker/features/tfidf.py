"""TF-IDF over words."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from label_ranker.features.terms import count_words, packed, unpacked

_RARE_COLUMNS = 8_192


class TfidfEncoder:
    """A text's term counts need no vocabulary, so they can be kept; the weights need the pool."""

    name = "words"

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        return packed(count_words(texts))

    def matrix(self, encoded: Sequence[bytes]) -> sparse.csr_matrix:
        counts = unpacked(encoded)
        # Most terms are in one text only. They set it apart just as well from a few shared columns.
        shared = np.flatnonzero(np.bincount(counts.indices) > 1)
        column = np.arange(counts.shape[1], dtype=np.int32) % _RARE_COLUMNS
        column[shared] = _RARE_COLUMNS + np.arange(len(shared))
        weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        narrow = sparse.csr_matrix(
            (weights.data, column[weights.indices], weights.indptr),
            shape=(len(encoded), _RARE_COLUMNS + len(shared)),
        )
        narrow.sum_duplicates()
        # Two of a text's rare terms can fall in one column, which lengthens its row.
        return normalize(narrow, copy=False)

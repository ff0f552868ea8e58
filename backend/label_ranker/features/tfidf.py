"""TF-IDF over words and word pairs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

# Thai, kana and Chinese characters are written without spaces, so each counts as a word.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_RARE_COLUMNS = 8_192


class TfidfEncoder:
    """A text's term counts need no vocabulary, so they can be kept; the weights need the pool."""

    name = "tfidf"

    def __init__(self) -> None:
        self._counter = HashingVectorizer(
            token_pattern=rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+",
            ngram_range=(1, 2),
            alternate_sign=False,
            norm=None,
        )

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        counts = self._counter.transform(texts)
        pairs = np.column_stack([counts.indices, counts.data]).astype(np.int32)
        return [row.tobytes() for row in np.split(pairs, counts.indptr[1:-1])]

    def matrix(self, encoded: Sequence[bytes]) -> sparse.csr_matrix:
        pairs = np.frombuffer(b"".join(encoded), dtype=np.int32).reshape(-1, 2)
        starts = np.cumsum([0, *map(len, encoded)]) // (2 * pairs.itemsize)
        counts = sparse.csr_matrix(
            (pairs[:, 1].astype(np.float32), pairs[:, 0].copy(), starts),
            shape=(len(encoded), self._counter.n_features),
        )
        weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
        # Most terms are in one text only. They set it apart just as well from a few shared columns.
        is_shared = np.bincount(weights.indices) > 1
        folded = np.arange(len(is_shared)) % _RARE_COLUMNS
        column = np.where(is_shared, _RARE_COLUMNS + is_shared.cumsum() - 1, folded)
        narrow = sparse.csr_matrix(
            (weights.data, column[weights.indices], weights.indptr),
            shape=(len(encoded), _RARE_COLUMNS + is_shared.sum()),
        )
        narrow.sum_duplicates()
        return narrow

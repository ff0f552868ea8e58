"""Logistic regressions from a token's hashed features to its targets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, Rows, union
from ranked_batch.estimators.sigmoids import fit_sigmoids, sigmoid
from ranked_batch.spans.examples import Span, TokenExamples
from ranked_batch.spans.reading import read_spans
from ranked_batch.spans.tokens import HASH_BITS, Tokens, hashed_features, tokenise

C = 3  # The inverse of the penalty on the weights. It was chosen with the method, on wnut17.
MOST_STEPS = 20  # Of the solver. More took twice as long, and gave no better entity F1.


@dataclass(frozen=True)
class SpanWeights:
    """The coefficients of a span model, which are all that it needs to mark a text."""

    labels: list[str]
    seen: Rows  # The examples' hashed features, in order.
    coefficients: Floats  # A row for each of them.
    intercepts: Floats

    def predict(self, text: str) -> tuple[list[Span], float]:
        """Find a text's spans and one confidence for them all, like `SpanModel.predict`."""
        tokens = tokenise(text)
        features = hashed_features([tokens])
        rows = self.seen.searchsorted(features).clip(max=len(self.seen) - 1)
        is_seen = self.seen[rows] == features
        logits = self.coefficients[rows].sum(axis=1, where=is_seen[..., np.newaxis])
        return read_spans(tokens, sigmoid(logits + self.intercepts), self.labels)


class Tagger:
    """A model that is fitted to examples, and gives each token's chance of being in a span."""

    def __init__(self, examples: TokenExamples) -> None:
        self.labels = examples.labels
        self._seen = seen = union(2**HASH_BITS, examples.features.astype(np.intp))
        # Features that no example has share the last column, whose coefficients stay at zero.
        self._columns = np.full(2**HASH_BITS, len(seen), np.int32)
        self._columns[seen] = np.arange(len(seen))
        self._coefficients, self._intercepts = fit_sigmoids(
            self._matrix(examples.features),
            examples.targets,
            examples.weights,
            C=C,
            most_steps=MOST_STEPS,
        )

    def probabilities(self, texts: list[Tokens]) -> Floats:
        """Each target's probability, with a row for each token of the texts."""
        return sigmoid(self._matrix(hashed_features(texts)) @ self._coefficients + self._intercepts)

    def as_arrays(self) -> SpanWeights:
        """Give the plain arrays, without the last column's coefficients."""
        return SpanWeights(self.labels, self._seen, self._coefficients[:-1], self._intercepts)

    def _matrix(self, features: NDArray[np.uint32]) -> Matrix:
        starts = np.arange(len(features) + 1, dtype=np.int32) * features.shape[1]
        entries = (np.ones(features.size, np.float32), self._columns.take(features).ravel(), starts)
        return sparse.csr_array(entries, shape=(len(features), len(self._seen) + 1))

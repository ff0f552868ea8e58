"""Logistic regressions from a token's hashed features to its targets."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ranked_batch.arrays import Floats, Matrix, union
from ranked_batch.estimators.sigmoids import fit_sigmoids, sigmoid
from ranked_batch.spans.examples import TokenExamples
from ranked_batch.spans.tokens import HASH_BITS, Tokens, hashed_features

C = 3  # The inverse of the penalty on the weights. It was chosen with the method, on wnut17.
MOST_STEPS = 20  # Of the solver. More took twice as long, and gave no better entity F1.


class Tagger:
    """A model that is fitted to examples, and gives each token's chance of being in a span."""

    def __init__(self, examples: TokenExamples) -> None:
        self.seen = seen = union(2**HASH_BITS, examples.features.astype(np.intp))
        # Features that no example has share the last column, whose coefficients stay at zero.
        self.columns = np.full(2**HASH_BITS, len(seen), np.int32)
        self.columns[seen] = np.arange(len(seen))
        self._width = len(seen) + 1
        self.coefficients, self.intercepts = fit_sigmoids(
            self._matrix(examples.features),
            examples.targets,
            examples.weights,
            C=C,
            most_steps=MOST_STEPS,
        )

    def probabilities(self, texts: list[Tokens]) -> Floats:
        """Each target's probability, with a row for each token of the texts."""
        return sigmoid(self._matrix(hashed_features(texts)) @ self.coefficients + self.intercepts)

    def _matrix(self, features: NDArray[np.uint32]) -> Matrix:
        starts = np.arange(len(features) + 1, dtype=np.int32) * features.shape[1]
        entries = (np.ones(features.size, np.float32), self.columns.take(features).ravel(), starts)
        return sparse.csr_array(entries, shape=(len(features), self._width))

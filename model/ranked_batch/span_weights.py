"""A span model as plain arrays, which mark texts from outside the pool."""

from dataclasses import dataclass

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.estimators.sigmoids import sigmoid
from ranked_batch.spans.examples import Span
from ranked_batch.spans.reading import read_spans
from ranked_batch.spans.texts import SpanModel
from ranked_batch.spans.tokens import hashed_features, tokenise


@dataclass(frozen=True)
class SpanWeights:
    labels: list[str]
    seen: Rows  # The examples' hashed features, in order.
    coefficients: Floats  # A row for each of them.
    intercepts: Floats

    def predict(self, text: str) -> tuple[list[Span], float]:
        """As `SpanModel.predict` does for a row."""
        tokens = tokenise(text)
        features = hashed_features([tokens])
        rows = self.seen.searchsorted(features).clip(max=len(self.seen) - 1)
        is_seen = self.seen[rows] == features
        logits = self.coefficients[rows].sum(axis=1, where=is_seen[..., np.newaxis])
        return read_spans(tokens, sigmoid(logits + self.intercepts), self.labels)


def weights_of(model: SpanModel) -> SpanWeights:
    tagger = model.tagger
    # The tagger's last column stands for all features that it has not seen.
    coefficients = tagger.coefficients[:-1]
    seen = np.flatnonzero(tagger.columns < len(coefficients))
    return SpanWeights(model.labels, seen, coefficients, tagger.intercepts)

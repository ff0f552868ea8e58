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


def weights_of(model: SpanModel) -> SpanWeights:
    """Take the plain arrays out of a fitted span model."""
    tagger = model.tagger
    # The tagger's last column stands for all features that it has not seen.
    # The tagger's last column stands for all features that it has not seen.
    return SpanWeights(model.labels, tagger.seen, tagger.coefficients[:-1], tagger.intercepts)

"""Replays a span project, with the span model as the judge."""

from typing import NamedTuple

import numpy as np

from benchmarks.kinds.sets import Sentences
from benchmarks.savings.protocol import BATCH, SIZES, split
from ranked_batch import Pool, Texts, rank
from ranked_batch.arrays import Floats, Rows
from ranked_batch.spans.examples import Span

# The strategy, and whether it gets the span model's uncertainty.
METHODS = {
    "random": ("random", False),
    "auto": ("auto", True),
    "coverage only": ("auto", False),
    "uncertainty only": ("uncertainty", True),
}


class SpanCurve(NamedTuple):
    """At each of `SIZES`."""

    f1: Floats
    tokens: Rows


def span_curve(data: Sentences, method: str, seed: int) -> SpanCurve:
    strategy, is_informed = METHODS[method]
    rows, test = split(len(data.texts), seed)
    # The pool's texts come first, so that they have the same row numbers as its features.
    texts = Texts([data.texts[row] for row in [*rows, *test]])
    pool, y = Pool(data.X[rows]), np.full(len(rows), -1)
    model, scores, tokens = None, [], []
    for _ in SIZES:
        uncertainty = model.uncertainty if model and is_informed else None
        y[rank(pool, y, BATCH, strategy=strategy, uncertainty=uncertainty, seed=seed).indices] = 0
        labelled = np.flatnonzero(y == 0).tolist()
        model = texts.fit({place: data.spans[rows[place]] for place in labelled})
        found = model.predict(np.arange(len(rows), len(texts))) if model else []
        scores.append(entity_f1([spans for spans, _ in found], [data.spans[row] for row in test]))
        tokens.append(sum(len(data.texts[row].split()) for row in rows[labelled]))
    return SpanCurve(np.array(scores), np.array(tokens))


def entity_f1(found: list[list[Span]], truth: list[list[Span]]) -> float:
    """A span counts only with the right ends and the right label."""
    ours, theirs = (
        {(row, span) for row, spans in enumerate(side) for span in spans} for side in (found, truth)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def at_equal_tokens(curve: SpanCurve, baseline: SpanCurve) -> Floats:
    """The F1 after as many tokens as the baseline has at each point; level past its own end."""
    return np.asarray(np.interp(baseline.tokens, [0, *curve.tokens], [0, *curve.f1]))

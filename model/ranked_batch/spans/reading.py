"""What a text's token probabilities say about the text: its spans, and how unsure they are."""

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.spans.examples import CONTINUES, FIRST_LABEL, INSIDE, Span
from ranked_batch.spans.tokens import Tokens

THRESHOLD = 0.3  # Below a half, as a model with few labels misses far more than it invents.


def text_uncertainties(probabilities: Floats, lengths: Rows) -> Floats:
    """For texts of these numbers of tokens, whose probabilities follow each other."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    means = np.bincount(owners, _token_doubts(probabilities), len(lengths)) / (lengths + 5)
    return np.asarray(np.sqrt(means))


def read_spans(text: Tokens, probabilities: Floats, labels: list[str]) -> tuple[list[Span], float]:
    """Spans that do not overlap, and the probability of the least sure token's answer."""
    inside = probabilities[:, INSIDE]
    is_inside = inside > THRESHOLD
    joins = is_inside & (probabilities[:, CONTINUES] > THRESHOLD * inside)
    joins[1:] &= is_inside[:-1]
    joins[:1] = False
    firsts = np.flatnonzero(is_inside & ~joins)
    lasts = np.flatnonzero(is_inside & ~np.append(joins[1:], False))
    sureness, spans = 1 - inside, []
    for first, last in zip(firsts, lasts, strict=True):
        run = slice(first, last + 1)
        votes = probabilities[run, FIRST_LABEL:].sum(axis=0)
        sureness[run] = inside[run] * votes.max() / votes.sum()
        spans.append((int(text.starts[first]), int(text.ends[last]), labels[votes.argmax()]))
    return spans, float(sureness.min(initial=1))


def _token_doubts(probabilities: Floats) -> Floats:
    """One minus the probability of the token's likeliest answer: outside, or one of the labels."""
    inside, by_label = probabilities[:, INSIDE], probabilities[:, FIRST_LABEL:]
    best = inside * by_label.max(axis=1) / by_label.sum(axis=1)
    return np.asarray(np.minimum(inside, 1 - best))

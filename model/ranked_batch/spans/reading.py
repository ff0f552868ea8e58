"""What a text's token probabilities say about the text: its spans, and how unsure they are."""

import numpy as np

from ranked_batch.arrays import Floats, Rows, as_shares
from ranked_batch.spans.examples import CONTINUES, FIRST_LABEL, INSIDE, Span
from ranked_batch.spans.tokens import Tokens
from ranked_batch.uncertainties.confidence import small_margin

# A token is inside a span from this probability. It was chosen with the method, on wnut17.
THRESHOLD = 0.2  # Below a half, as a model with few labels misses far more than it invents.


def text_uncertainties(probabilities: Floats, lengths: Rows) -> Floats:
    """The doubt about each text's most doubtful token. The texts' tokens follow each other.

    A sum would favour long texts, which cost more to label.
    """
    inside, by_label = probabilities[:, [INSIDE]], probabilities[:, FIRST_LABEL:]
    # Weighted so that outside and inside are level at the threshold.
    outside = (1 - inside) * (THRESHOLD / (1 - THRESHOLD))
    doubts = small_margin(as_shares(np.hstack([outside, inside * as_shares(by_label)])))
    greatest = np.zeros(len(lengths), doubts.dtype)
    np.maximum.at(greatest, np.repeat(np.arange(len(lengths)), lengths), doubts)
    return greatest.clip(max=1)


def read_spans(text: Tokens, probabilities: Floats, labels: list[str]) -> tuple[list[Span], float]:
    """Join tokens into spans that do not overlap, with the least sure token's probability."""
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

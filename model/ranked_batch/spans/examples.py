"""Turns people's spans into a bounded sample of tokens, with a target for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ranked_batch.arrays import Floats, Marks, sample_rows
from ranked_batch.spans.tokens import Tokens, hashed_features

Span = tuple[int, int, str]  # Start, end (exclusive) and label. Offsets count code points.

INSIDE, CONTINUES, FIRST_LABEL = range(3)  # The targets' columns: in a span, not its start, labels.
# These bound the time of a fit, and are set by judgement.
MOST_TARGETS = 240_000  # Tokens times columns, which is what a fit's time follows.
FEWEST_TOKENS, MOST_TOKENS = 3_000, 30_000  # The limits of the sample of tokens.


class TokenExamples(NamedTuple):
    """The tokens that a tagger learns from: a row of features, targets and a weight for each."""

    features: NDArray[np.uint32]
    targets: Marks
    weights: Floats
    labels: list[str]


def make_examples(
    texts: list[Tokens], answers: Sequence[Sequence[Span]], weights: Floats
) -> TokenExamples | None:
    """Sample the tokens to learn from; None if no span touches one. A cut token is inside."""
    lengths = [len(text.starts) for text in texts]
    runs = [
        (offset + first, offset + stop, label)
        for text, spans, offset in zip(texts, answers, np.cumsum([0, *lengths]), strict=False)
        for start, end, label in spans
        if start < end
        and (first := text.ends.searchsorted(start, "right"))
        < (stop := text.starts.searchsorted(end))
    ]
    if not runs:
        return None
    labels = sorted({label for _, _, label in runs})
    columns = {label: column for column, label in enumerate(labels, FIRST_LABEL)}
    is_inside = np.zeros(sum(lengths), bool)
    for first, stop, _ in runs:
        is_inside[first:stop] = True
    most = np.clip(MOST_TARGETS // (FIRST_LABEL + len(labels)), FEWEST_TOKENS, MOST_TOKENS)
    stands_for = _sample(is_inside, int(most))
    places = np.flatnonzero(stands_for)
    targets = np.zeros((len(places), FIRST_LABEL + len(labels)), np.int8)
    targets[:, INSIDE] = is_inside[places]
    bounds = places.searchsorted([(first, first + 1, stop) for first, stop, _ in runs]).tolist()
    for (first, second, stop), (_, _, label) in zip(bounds, runs, strict=True):
        targets[first:stop, columns[label]] = targets[second:stop, CONTINUES] = 1
    trust = (np.repeat(weights, lengths) * stands_for)[places]
    return TokenExamples(hashed_features(texts, places), targets, trust, labels)


def _sample(is_inside: NDArray[np.bool_], most: int) -> Floats:
    """How many tokens each stands for, or 0. The rarer side gets up to half of the sample."""
    stands_for = np.zeros(len(is_inside))
    rarer, commoner = sorted([np.flatnonzero(is_inside), np.flatnonzero(~is_inside)], key=len)
    room = min(len(rarer), most // 2)
    for side, size in ((rarer, room), (commoner, most - room)):
        kept = side[sample_rows(len(side), size, seed=0)]
        stands_for[kept] = len(side) / max(len(kept), 1)
    return stands_for

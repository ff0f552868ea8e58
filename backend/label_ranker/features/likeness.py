"""Notices when tasks look alike to the model, so that it cannot learn to tell them apart."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from label_ranker.features.encoding import Encoder
from label_ranker.features.texts.joined import JoinedEncoder
from label_ranker.features.texts.sentences import MOST_TOKENS, SentenceEncoder
from label_ranker.labelling.fields import MAX_TEXT_LENGTH
from ranked_batch.arrays import sample_rows

# These thresholds are set by judgement. Any pool has a few true copies, which need no note.
_SHARE_WORTH_A_NOTE = 0.05
# A table with few categories repeats its rows too, so only one row that most tasks share counts.
_SHARE_WITH_ONE_ROW = 0.5
_FEWEST_WITH_ONE_ROW = 5
# A text this long may have been cut: composing accents shortens it afterwards.
_CUT_LENGTH = 0.9 * MAX_TEXT_LENGTH
_TASKS_SAMPLED = 400  # Enough to tell a share to within about five points.


def cut_texts_note(tasks: Sequence[Mapping[str, str]], texts: Sequence[str]) -> str | None:
    """Give a note if tasks differ only beyond the part that we keep. `texts` are their own."""
    cut = (
        (name, cell, text)
        for cells, text in zip(tasks, texts, strict=True)
        for name, cell in cells.items()
        if len(cell) >= _CUT_LENGTH
    )
    alike: Counter[str] = Counter()
    for (name, _, _), count in Counter(cut).items():
        alike[name] += count if count > 1 else 0
    name, count = next(iter(alike.most_common(1)), ("", 0))
    if not count or count < _SHARE_WORTH_A_NOTE * len(tasks):
        return None
    return (
        f"{count:,} of {len(tasks):,} tasks cannot be told apart by {name!r}: only its first "
        f"{MAX_TEXT_LENGTH:,} characters are read, and those are the same as in another task. "
        "Move what they share, such as a system prompt, to a field that the config does not show."
    )


def same_openings_note(encoder: Encoder | None, texts: Sequence[str]) -> str | None:
    """Give a note if texts differ only beyond the part that the sentence model reads."""
    sentences = encoder.sentences if isinstance(encoder, JoinedEncoder) else encoder
    if not isinstance(sentences, SentenceEncoder) or not texts:
        return None
    # In sorted order, the text that shares the longest opening with another is next to it.
    distinct = sorted({text for text in texts if len(text) > MOST_TOKENS})
    sample = [texts[row] for row in sample_rows(len(texts), _TASKS_SAMPLED, seed=0)]
    alike = sum(
        any(sentences.reads_alike(text, other) for other in _neighbours(distinct, text))
        for text in sample
    )
    if alike < _SHARE_WORTH_A_NOTE * len(sample):
        return None
    cause = (
        f"The sentence model reads only a text's first {MOST_TOKENS} tokens, and in "
        f"{alike / len(sample):.0%} of the tasks those are the same as in another"
    )
    if sentences is encoder:
        return f"{cause}, so their texts cannot be told apart. Set --text-features to joined."
    return f"{cause}. Only their word counts set those texts apart, which takes more labels."


def same_rows_note(matrix: Any) -> str | None:
    """Give a note if most tasks have the very same features, whatever the cause."""
    tasks, columns = matrix.shape
    if tasks < _FEWEST_WITH_ONE_ROW:
        return None
    rows = matrix[sample_rows(tasks, _TASKS_SAMPLED, seed=0)].astype(np.float64)
    # Equal rows, and in practice only those, fall on one point of a random line.
    points = np.sort(rows @ np.random.default_rng(0).normal(size=columns))
    is_at_median = np.isclose(points, points[len(points) // 2], rtol=1e-7, atol=1e-9)
    if is_at_median.mean() <= _SHARE_WITH_ONE_ROW:
        return None
    return (
        f"{is_at_median.mean():.0%} of the tasks cannot be told apart: what we read of them is the "
        "same. Check that the labelling config shows the fields in which they differ."
    )


def _neighbours(ordered: list[str], text: str) -> list[str]:
    place = bisect_left(ordered, text)
    return [other for other in ordered[max(place - 1, 0) : place + 2] if other != text]

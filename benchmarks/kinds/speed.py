"""The time of a round, which is a fit and a ranking, on made-up pools."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.timing import clustered, seconds
from ranked_batch import Pool, Texts, rank
from ranked_batch.arrays import Floats, Rows

POOLS = (2_000, 100_000)
LABELS = 1_000
HEAD = 100
COLUMNS = 512
TABLE_COLUMNS = 100
VOCABULARY = 30_000
TOKENS_PER_SPAN = 20

Round = Callable[[], object]


def speed_rows() -> Iterator[list[str]]:
    """For each kind, a warm round in each of `POOLS`, and the first round in brackets."""
    kinds: dict[str, Callable[[Floats, Pool], Round]] = {
        "One of 28 classes": partial(_classes, 28, is_multi_label=False),
        "Multi-label, 28 classes": partial(_classes, 28, is_multi_label=True),
        "Multi-label, 100 classes": partial(_classes, 100, is_multi_label=True),
        "Table, 2 classes": partial(_table, 2, is_multi_label=False),
        "Table, multi-label, 28 classes": partial(_table, 28, is_multi_label=True),
        "Spans, 20 words, 6 labels": partial(_spans, 20, 6),
        "Spans, 1,500 words, 6 labels": partial(_spans, 1_500, 6),
        "Spans, 1,500 words, 100 labels": partial(_spans, 1_500, 100),
    }
    pools = [(X, _prepared(X)) for X in map(_vectors, POOLS)]
    for name, make in kinds.items():
        times = [(seconds(work), seconds(work, 3)) for work in (make(*pool) for pool in pools)]
        yield [name, *(f"{warm:.2f} s ({first:.2f} s)" for first, warm in times)]


def _vectors(rows: int) -> Floats:
    X, _ = clustered(rows)
    X = np.hstack([X, X[:, : COLUMNS - X.shape[1]]])
    return np.asarray(X / np.linalg.norm(X, axis=1, keepdims=True))


def _prepared(X: Floats) -> Pool:
    pool = Pool(X)
    pool.prepare()
    return pool


def _labels(X: Floats, classes: int, is_multi_label: bool) -> Rows:
    strengths = X[:, :classes]
    is_marked = strengths > np.quantile(strengths, 1 - 1.5 / classes)
    y = is_marked.astype(np.intp) if is_multi_label else strengths.argmax(axis=1)
    y[LABELS:] = -1
    return np.asarray(y)


def _classes(classes: int, X: Floats, pool: Pool, *, is_multi_label: bool) -> Round:
    return partial(rank, pool, _labels(X, classes, is_multi_label), HEAD)


def _table(classes: int, X: Floats, pool: Pool, *, is_multi_label: bool) -> Round:
    table = X[:, :TABLE_COLUMNS]
    return _classes(classes, table, _prepared(table), is_multi_label=is_multi_label)


def _spans(words: int, labels: int, X: Floats, pool: Pool) -> Round:
    """Words have five letters and Zipf's frequencies. Texts repeat, but each row is read anew."""
    random = np.random.default_rng(0)
    vocabulary = np.array([f"w{number:04x}" for number in range(VOCABULARY)])
    drawn = random.zipf(1.2, (2 * LABELS, words)) % VOCABULARY
    distinct = [" ".join(row) for row in vocabulary[drawn].tolist()]
    texts = Texts([distinct[row % len(distinct)] for row in range(len(X))])
    answers = {
        row: [
            (6 * place, 6 * place + 5, str(word // TOKENS_PER_SPAN % labels))
            for place, word in enumerate(drawn[row].tolist())
            if word % TOKENS_PER_SPAN == 0
        ]
        for row in range(LABELS)
    }
    y = np.where(np.arange(len(X)) < LABELS, 0, -1)

    def work() -> object:
        model = texts.fit(answers)
        return rank(pool, y, HEAD, uncertainty=model.uncertainty if model else None)

    return work

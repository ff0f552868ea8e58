"""One run of the savings protocol: a set, a method and a seed give a macro-F1 curve."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.savings.peers import PEERS, peer_order
from benchmarks.savings.sets import SETS, kept, load
from ranked_batch import Pool
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.simulation.judges import find_judge
from ranked_batch.simulation.metrics import macro_f1
from ranked_batch.simulation.replay import replay

TEST_ROWS = 2_000
BATCH = 25
BUDGET = 600
SIZES = np.arange(BATCH, BUDGET + 1, BATCH)


class Run(NamedTuple):
    folder: Path
    data_set: str
    method: str  # A strategy of `rank`, or a peer.
    seed: int
    # With a number, that many random rows are labelled and one single ranking follows.
    one_shot_from: int | None = None


def split(length: int, seed: int) -> tuple[Rows, Rows]:
    """The pool's rows, in random order, and the test rows."""
    rows = np.random.default_rng([seed, length]).permutation(length)
    return rows[TEST_ROWS:], rows[:TEST_ROWS]


def curve(run: Run) -> Floats:
    """Macro-F1 in points at each of `SIZES`. Only the curves of `auto` are never kept."""
    if run.method == "auto":
        return _measure(run)
    scenario = "batches" if run.one_shot_from is None else f"one-shot-from-{run.one_shot_from}"
    return kept(f"{scenario}/{run.data_set}/{run.method}-{run.seed}", lambda: _measure(run))


def judged(judge: Any, X: Matrix, truth: Rows, order: Rows, test: Rows, seed: int) -> Floats:
    predictions = find_judge(judge)(X[order], truth[order], X[test], SIZES, seed)
    return 100 * macro_f1(predictions, truth[test])


def _measure(run: Run) -> Floats:
    X, truth = load(run.folder, run.data_set)
    pool, test = split(len(X), run.seed)
    judge = SETS[run.data_set].judge
    if run.method in PEERS:
        order = peer_order(
            run.method, X[pool], truth[pool], judge, batch=BATCH, budget=BUDGET, seed=run.seed
        )
    else:
        order = replay(
            Pool(X[pool]),
            truth[pool],
            batch=BATCH if run.one_shot_from is None else None,
            known=np.arange(run.one_shot_from or 0),
            budget=BUDGET,
            seed=run.seed,
            strategy=run.method,
            # The thesis's formula keeps its own kNN.
            estimator="auto" if run.method == "ranked-batch" else judge,
        )
    return judged(judge, X, truth, pool[order], test, run.seed)

"""One half split of one data set, and what can be measured on it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

from ranked_batch import ESTIMATORS, SIMILARITIES, Pool
from ranked_batch.advice.estimator_advice import hold_out
from ranked_batch.advice.impact import cell_options
from ranked_batch.advice.similarity_advice import average_precisions, signal_to_noise
from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.knn_judge import knn_judge
from ranked_batch.simulation.metrics import accuracy, macro_f1
from ranked_batch.simulation.replay import replay
from ranked_batch.simulation.statistics import area
from ranked_batch.spaces import SpaceType

AREAS = ("Accuracy", "Accuracy@20%", "Macro-F1", "Macro-F1@20%")


@dataclass(frozen=True)
class Run:
    """One way to order the pool. The defaults are the thesis's own method, ranked once."""

    batch: int | None = None
    strategy: str = "ranked-batch"
    estimator: str = "knn"
    similarity: str = "cosine"
    alpha: str = "auto"
    cold_start: str | float = "auto"
    known_share: float = 0
    levels: tuple[int, int] = (1, 1)


def load(path: Path) -> tuple[Floats, Rows]:
    table = pd.read_csv(path)
    y, _ = pd.factorize(table.pop("label"), sort=True)
    return table.to_numpy(float), y


class Trial:
    """Every distance is over columns scaled to their range. Only the cosine sees raw values."""

    def __init__(self, X: Floats, y: Rows, split: int) -> None:
        random = np.random.default_rng(split)
        pool, test = np.split(random.permutation(len(y)), [len(y) // 2])
        scaled = minmax_scale(X)
        self._X, self._y = scaled[pool], y[pool]
        self._X_test, self._y_test = scaled[test], y[test]
        self._pool = Pool(self._X)
        self._seed = int(random.integers(2**31))
        cosine = SIMILARITIES["cosine"](X[pool])
        self._similarities: dict[str, SpaceType] = {**SIMILARITIES, "cosine": lambda _: cosine}
        self._once = self._pool.memory.once

    def calibration_error(self, estimator: str) -> float:
        held = hold_out(self._pool.memory, self._y, ESTIMATORS[estimator], self._seed)
        return held.reliability().mse

    def ap_snr(self, similarity: str) -> float:
        space = self._pool.memory.space(self._similarities[similarity])
        return signal_to_noise(self._once(similarity, partial(average_precisions, space, self._y)))

    def areas(self, run: Run, replication: int = 0) -> Floats:
        """The `AREAS` in percent. A replication judges the same order with other folds."""
        return self._once((run, replication), partial(self._judge, run, replication))

    def _judge(self, run: Run, replication: int) -> Floats:
        known = int(run.known_share * len(self._y))
        order = self._once(run, partial(self._order, run, known))
        sizes = np.arange(known + 1, len(order) + 1)
        folds_seed = self._seed + replication
        predictions = knn_judge(self._X[order], self._y[order], self._X_test, sizes, folds_seed)
        curves = [metric(predictions, self._y_test) for metric in (accuracy, macro_f1)]
        areas = [area(sizes - known, curve, stop=stop) for curve in curves for stop in (1, 0.2)]
        return 100 * np.array(areas)

    def _order(self, run: Run, known: int) -> Rows:
        options = {
            "strategy": run.strategy,
            "estimator": run.estimator,
            "similarity": self._similarities[run.similarity],
            "alpha": run.alpha,
            "cold_start": run.cold_start,
        } | cell_options(run.levels, len(self._y), self._seed)
        return replay(
            self._pool, self._y, batch=run.batch, known=range(known), seed=self._seed, **options
        )

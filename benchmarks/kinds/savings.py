"""Each kind's learning curves against those of random order, as rows of a table."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.kinds import sets
from benchmarks.kinds.spans import METHODS, at_equal_tokens, span_curve
from benchmarks.savings.protocol import BATCH, BUDGET, SIZES
from ranked_batch import simulate
from ranked_batch.arrays import Floats, Rows
from ranked_batch.simulation.parallel import parallel_map
from ranked_batch.simulation.statistics import labels_saved, mean_interval

HEADER = ("Set and measure", "Gain", "Saving", "Ours at the end", "Random at the end")


def multi_label_rows(folder: Path, seeds: int, workers: int | None) -> Iterator[list[str]]:
    measures = {"goemotions, macro-F1": "macro_f1", "goemotions, micro-F1": "accuracy"}
    return _simulated(*sets.goemotions(folder), measures, seeds, workers)


def table_rows(folder: Path, seeds: int, workers: int | None) -> Iterator[list[str]]:
    return _simulated(*sets.adult(folder), {"adult, macro-F1": "macro_f1"}, seeds, workers)


def span_rows(folder: Path, seeds: int, workers: int | None) -> Iterator[list[str]]:
    data = sets.wnut17(folder)
    runs = {
        method: parallel_map(partial(span_curve, data, method), range(seeds), workers=workers)
        for method in METHODS
    }
    baselines = runs.pop("random")
    random = np.array([run.f1 for run in baselines])
    for method, ours in runs.items():
        name = f"wnut17, entity F1, {method}"
        yield _row(f"{name}, by sentences", np.array([run.f1 for run in ours]), random)
        yield _row(
            f"{name}, by tokens",
            np.array([*map(at_equal_tokens, ours, baselines, strict=True)]),
            random,
        )


def _simulated(
    X: Floats, y: Rows, measures: dict[str, str], seeds: int, workers: int | None
) -> Iterator[list[str]]:
    curves = simulate(X, y, budget=BUDGET, batch=BATCH, splits=seeds, workers=workers).curves
    for name, metric in measures.items():
        yield _row(name, getattr(curves["auto"], metric), getattr(curves["random"], metric))


def _row(name: str, ours: Floats, random: Floats) -> list[str]:
    gain = mean_interval(100 * (ours - random).mean(axis=1))
    saving = labels_saved(SIZES, ours.mean(axis=0), random.mean(axis=0))
    ends = (f"{100 * curves[:, -1].mean():.1f}" for curves in (ours, random))
    return [name, f"{gain.mean:+.1f} ± {gain.half_width:.1f}", f"{saving.factor:.1f}x", *ends]

"""The consensus against known truth: real texts, labelled by simulated annotators.

`python -m benchmarks.crowd DATA_FOLDER --part simulated` prints its table.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from label_ranker import Learner
from ranked_batch import consensus
from ranked_batch.arrays import Matrix
from tests.support.crowds import as_sets, majority_accuracy, noisy_votes, ticks_majority_accuracy

HEADER = [
    "Set",
    "Annotators",
    "Votes a task",
    "Majority",
    "Ours",
    "Mean confidence",
    "Likely wrong",
    "Of those, wrong",
]
TASKS = 320
SEEDS = range(1_000, 1_040)  # The method's constants were chosen on seeds below 100.
MIXED = [0.95, 0.9, 0.9, 0.85, 0.85, 0.8, 0.75, 0.7, 0.65, 0.3]
# A name, each annotator's accuracy, and the votes a task.
CROWDS = [
    ("3, always right", [1] * 3, 1),
    ("3, 85% right", [0.85] * 3, 1),
    ("3, 85% right", [0.85] * 3, 1.25),
    ("10, 30% to 95%", MIXED, 1.25),
    ("10, 30% to 95%", MIXED, 3),
    ("100, 30% to 95%", MIXED * 10, 5),
]


def simulated_rows(folder: Path) -> Iterator[list[str]]:
    for name, (features, truth), mistake in [
        ("goemotions", read_texts(folder, "goemotions"), "other"),
        ("trec", read_texts(folder, "trec"), "any"),
        ("spans", (None, simulated_spans()), "one"),
    ]:
        for title, accuracies, votes in CROWDS:
            runs = [figures(features, truth, accuracies, votes, mistake, seed) for seed in SEEDS]
            *shares, listed, wrong = np.mean(runs, axis=0)
            yield [
                name,
                title,
                str(votes),
                *(f"{share:.3f}" for share in shares),
                f"{listed:.1f}",
                f"{wrong / listed:.0%}" if listed else "",
            ]


def read_texts(folder: Path, name: str) -> tuple[Matrix, Any]:
    """The product's features of some of a set's texts, and their classes or rows of ticks."""
    frame = pd.read_csv(folder / "text" / f"{name}.csv.gz").sample(2_000, random_state=SEEDS[0])
    learner = Learner(frame[["text"]], '<View><Text name="text" value="$text"/></View>')
    ticks = frame["label"].str.get_dummies("|").to_numpy(bool)
    truth = ticks if ticks.sum(axis=1).max() > 1 else ticks.argmax(axis=1)
    return learner.features.matrix, truth


def simulated_spans() -> Any:
    """Two a task on average, and often none, numbered as a project numbers them."""
    random = np.random.default_rng(SEEDS[0])
    return random.random((2_000, 64)) < random.exponential(2 / 64, (2_000, 1))


def figures(
    features: Matrix, truth: Any, accuracies: list[float], votes: float, mistake: str, seed: int
) -> list[float]:
    rows = np.random.default_rng([seed, 1]).choice(len(truth), TASKS, replace=False)
    truth = truth[rows]
    cast = noisy_votes(truth, accuracies, votes, mistake=mistake, seed=seed)
    found = consensus(*cast, features=None if features is None else features[rows])
    answers = as_sets(truth) if truth.ndim == 2 else truth
    return [
        (ticks_majority_accuracy if truth.ndim == 2 else majority_accuracy)(cast, truth),
        np.mean([label == answers[task] for task, label in found.labels.items()]),
        np.mean(list(found.confidences.values())),
        len(found.likely_wrong),
        sum(each.label != answers[each.task] for each in found.likely_wrong),
    ]

"""Consensus and adaptive voting on real crowds' answers, beside crowd-kit and cleanlab.

Run it as `python -m benchmarks.crowd DATA_FOLDER`.
docs/results/label-quality.md describes the folder.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from crowdkit.aggregation import DawidSkene, MajorityVote, OneCoinDawidSkene
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import scale

from benchmarks.command import benchmark, data_folder_argument, print_table, tables_option
from benchmarks.simulated_crowds import HEADER, simulated_rows
from benchmarks.timing import seconds
from ranked_batch import consensus, worth_another_vote
from ranked_batch.crowd.asking import UNSURE
from ranked_batch.crowd.result import Consensus
from tests.support.crowds import one_sided_votes

SETS = ("music_genre", "dog")
HELD_OUT = "weather_sentiment"  # No constant was chosen on it,
SEEDS = range(10)
ONE_SIDED_SEEDS = range(1_000, 1_020)  # nor on these.
ONE_SIDED = {
    "160 workers, 10 votes": {"workers": 160, "votes": 10, "share": 0.5, "guessers": 0.15},
    "the busiest guess": {"workers": 160, "votes": 10, "share": 0.5, "guessers": 0.05, "haste": 30},
    "40 workers, 20% yes": {"workers": 40, "votes": 10, "share": 0.2, "guessers": 0.3},
    "12 workers, 5 votes": {"workers": 12, "votes": 5, "share": 0.35, "guessers": 0.1},
    "60 workers, 3 votes": {"workers": 60, "votes": 3, "share": 0.5, "guessers": 0.15},
}
NEW_TASKS_A_ROUND = 50
CALIBRATION_BINS = 5
ADAPTIVE_SETTINGS = [(UNSURE, False), (UNSURE, True), (0.05, False), (0.35, False)]


class Crowd(NamedTuple):
    answers: pd.DataFrame  # task, worker, label
    gold: pd.Series
    features: pd.DataFrame | None

    def shuffled(self, seed: int) -> Crowd:
        return self._replace(answers=self.answers.sample(frac=1, random_state=seed))

    def first(self, votes: int) -> Crowd:
        return self._replace(answers=self.answers.groupby("task").head(votes))

    def is_right(self, labels: Any) -> pd.Series:
        labels = pd.Series(labels)
        labels = labels[labels.index.isin(self.gold.index)]
        return labels == self.gold[labels.index]


def read_crowd(folder: Path) -> Crowd:
    answers = pd.read_csv(next(folder.glob("answers.csv*")))
    gold = pd.read_csv(folder / "gold.csv", index_col="task")["label"]
    features = None
    if (folder / "items.csv.gz").exists():
        features = pd.read_csv(folder / "items.csv.gz", index_col="task").select_dtypes("number")
        features[:] = scale(features)
    return Crowd(answers, gold, features)


def ours(crowd: Crowd, *, with_features: bool = False) -> Consensus:
    votes = (crowd.answers[name] for name in ("task", "worker", "label"))
    if not with_features:
        return consensus(*votes)
    rows = {task: row for row, task in enumerate(crowd.features.index)}
    return consensus(*votes, features=crowd.features.to_numpy(), rows=rows)


def crowdlab(crowd: Crowd) -> pd.Series:
    """With logistic regression's out-of-fold probabilities, learnt from the majority."""
    numbers, names = pd.factorize(crowd.answers["label"])
    answers = crowd.answers.assign(label=numbers)
    wide = answers.pivot(index="task", columns="worker", values="label")
    probabilities = cross_val_predict(
        LogisticRegression(max_iter=1_000),
        crowd.features.loc[wide.index],
        MajorityVote().fit_predict(answers)[wide.index],
        cv=KFold(5, shuffle=True, random_state=0),
        method="predict_proba",
    )
    quality = get_label_quality_multiannotator(wide, probabilities, verbose=False)["label_quality"]
    return pd.Series(names[quality["consensus_label"].to_numpy(int)], wide.index)


WITHOUT_FEATURES: dict[str, Callable[[Crowd], Any]] = {
    "Majority": lambda crowd: MajorityVote().fit_predict(crowd.answers),
    "Dawid-Skene": lambda crowd: DawidSkene().fit_predict(crowd.answers),
    "One-coin": lambda crowd: OneCoinDawidSkene().fit_predict(crowd.answers),
    "Ours": lambda crowd: ours(crowd).labels,
}
WITH_FEATURES: dict[str, Callable[[Crowd], Any]] = {
    "CROWDLAB": crowdlab,
    "Ours with features": lambda crowd: ours(crowd, with_features=True).labels,
}


def samples(
    name: str, crowd: Crowd, subsets: tuple[int, ...] = (5, 3, 2)
) -> Iterator[tuple[str, list[Crowd]]]:
    yield f"{name}, all votes", [crowd]
    for votes in subsets:
        yield f"{name}, {votes} votes", [crowd.shuffled(seed).first(votes) for seed in SEEDS]


def two_class_samples(dog: Crowd) -> Iterator[tuple[str, list[Crowd]]]:
    """Simulated crowds of one-sided annotators, and real votes on whether a dog is of one breed."""

    def simulated(shape: dict[str, Any], seed: int) -> Crowd:
        cast, truth = one_sided_votes(tasks=800, seed=seed, **shape)
        answers = pd.DataFrame(np.column_stack(cast), columns=["task", "worker", "label"])
        return Crowd(answers, pd.Series(truth), None)

    def is_it(breed: int) -> Crowd:
        answers = dog.answers.assign(label=dog.answers["label"].eq(breed).astype(int))
        return Crowd(answers, dog.gold.eq(breed).astype(int), None)

    for title, shape in ONE_SIDED.items():
        yield f"simulated, {title}", [simulated(shape, seed) for seed in ONE_SIDED_SEEDS]
    yield "dog, one breed or not", list(map(is_it, dog.gold.unique()))


def accuracy_row(title: str, crowds: list[Crowd]) -> list[str]:
    methods = WITHOUT_FEATURES | (WITH_FEATURES if crowds[0].features is not None else {})
    cells = [
        f"{np.mean([crowd.is_right(method(crowd)).mean() for crowd in crowds]):.4f}"
        for method in methods.values()
    ]
    return [title, *cells, *[""] * (len(WITHOUT_FEATURES | WITH_FEATURES) - len(cells))]


def calibration_row(title: str, crowds: list[Crowd]) -> list[str]:
    found = [(crowd, ours(crowd)) for crowd in crowds]
    is_right = np.concatenate([crowd.is_right(each.labels) for crowd, each in found])
    confidences = np.concatenate([list(each.confidences.values()) for _, each in found])
    bins = np.array_split(confidences.argsort(), CALIBRATION_BINS)
    error = np.mean([abs(confidences[part].mean() - is_right[part].mean()) for part in bins])
    return [title, *(f"{value:.3f}" for value in (confidences.mean(), is_right.mean(), error))]


def replay(crowd: Crowd, unsure_from: float, *, with_features: bool) -> Crowd:
    """The answers that adaptive voting buys, if each task's come in their given order."""
    answers = crowd.answers
    places = answers.groupby("task").cumcount().to_numpy()
    available = answers["task"].value_counts(sort=False)
    bought = pd.Series(0, available.index)
    while True:
        new = bought.index[bought == 0][:NEW_TASKS_A_ROUND]
        bought[new] = 1
        so_far = crowd._replace(answers=answers[places < bought[answers["task"]].to_numpy()])
        found = ours(so_far, with_features=with_features)
        asked = worth_another_vote(found, has_new_tasks=not bought.all(), unsure_from=unsure_from)
        asked = [task for task in asked if bought[task] < available[task]]
        if not asked and bought.all():
            return so_far
        bought[asked] += 1


def adaptive_row(name: str, crowd: Crowd, unsure_from: float, *, with_features: bool) -> list[str]:
    def figures(seed: int) -> list[float]:
        five = crowd.shuffled(seed).first(5)
        bought = replay(five, unsure_from, with_features=with_features)
        return [
            five.is_right(WITHOUT_FEATURES["Majority"](five)).mean(),
            bought.is_right(ours(bought, with_features=with_features).labels).mean(),
            len(bought.answers) / len(five.answers),
            len(bought.answers) / bought.answers["task"].nunique(),
        ]

    means = np.mean([figures(seed) for seed in SEEDS], axis=0)
    return [
        name + ", with features" * with_features,
        str(unsure_from),
        *(f"{mean:.3f}" for mean in means),
    ]


def simulated_answers(votes: int, classes: int) -> pd.DataFrame:
    """Five votes a task from 500 simulated workers, a fifth of whom guess."""
    random = np.random.default_rng(0)
    tasks = np.arange(votes) // 5
    workers = (random.integers(500, size=votes)[tasks] + np.arange(votes) % 5 * 97) % 500
    knows = random.random(votes) < (random.uniform(0.5, 0.95, 500) * (np.arange(500) > 99))[workers]
    truth, guesses = random.integers(classes, size=(2, votes))
    labels = np.where(knows, truth[tasks], guesses)
    return pd.DataFrame({"task": tasks, "worker": workers, "label": labels})


def speed_row(votes: int, classes: int) -> list[str]:
    crowd = Crowd(simulated_answers(votes, classes), pd.Series(), None)
    own, peer = (
        seconds(partial(WITHOUT_FEATURES[name], crowd), repeats=3)
        for name in ("Ours", "Dawid-Skene")
    )
    return [f"{votes:,}", str(classes), f"{own:.3f} s", f"{peer:.3f} s", f"{peer / own:.1f}x"]


@benchmark
@data_folder_argument
@tables_option("--part", ["accuracy", "two-class", "simulated", "calibration", "adaptive", "speed"])
def main(folder: Path, wanted: tuple[str, ...]) -> None:
    """Print the consensus's accuracy, calibration and speed, and what adaptive voting buys."""
    warnings.simplefilter("ignore")  # The peers warn of changes in pandas.
    crowds = {name: read_crowd(folder / "crowd" / name) for name in SETS}
    every = [sample for name, crowd in crowds.items() for sample in samples(name, crowd)]
    methods = ["Set", *WITHOUT_FEATURES, *WITH_FEATURES]
    if "accuracy" in wanted:
        held_out = samples(HELD_OUT, read_crowd(folder / "crowd" / HELD_OUT), (3,))
        print_table(methods, starmap(accuracy_row, [*every, *held_out]))
    if "two-class" in wanted:
        print_table(methods, starmap(accuracy_row, two_class_samples(crowds["dog"])))
    if "simulated" in wanted:
        print_table(HEADER, simulated_rows(folder))
    if "calibration" in wanted:
        header = ["Set", "Mean confidence", "Accuracy", "Calibration error"]
        print_table(header, starmap(calibration_row, every))
    if "adaptive" in wanted:
        header = ["Set", "Unsure from", "Majority of five", "Adaptive", "Share of votes"]
        rows = (
            adaptive_row(name, crowd, unsure_from, with_features=with_features)
            for name, crowd in crowds.items()
            for unsure_from, with_features in ADAPTIVE_SETTINGS
            if crowd.features is not None or not with_features
        )
        print_table([*header, "Votes a task"], rows)
    if "speed" in wanted:
        sizes = [(1_000, 5), (100_000, 2), (100_000, 5), (100_000, 50), (1_000_000, 5)]
        print_table(["Votes", "Classes", "Ours", "Dawid-Skene", "Ratio"], starmap(speed_row, sizes))


if __name__ == "__main__":
    main()

"""The learning curve's honesty, the price of its random share, and the stopping advice.

Run it as `python -m benchmarks.stopping DATA_FOLDER`, with the folder of `benchmarks.savings`.
"""

from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.command import benchmark, data_folder_argument, print_table
from benchmarks.savings.protocol import BATCH, BUDGET, SIZES, Run, curve, judged, split
from benchmarks.savings.report import table_lines
from benchmarks.savings.sets import PROTOCOL, SETS, load
from ranked_batch import Pool, predict, rank
from ranked_batch.arrays import Floats, Rows
from ranked_batch.progress.assessment import Assessment, assess
from ranked_batch.progress.history import STOP_SET, History
from ranked_batch.progress.random_share import with_random_share
from ranked_batch.simulation.parallel import parallel_map

SHARE = 0.1
PLATEAU = 0.01  # Within this of the accuracy at the end.
LOW_TARGET = 0.5
DISMISSED_FROM = 100


class Job(NamedTuple):
    folder: Path
    name: str
    seed: int
    is_shuffled: bool


class Outcome(NamedTuple):
    """One entry for each of `SIZES`."""

    accuracy: list[float]  # On the rows that are still unlabelled.
    progress: list[Assessment]
    macro_f1: Floats


def label(pool: Pool, truth: Rows, job: Job) -> tuple[list[int], set[int], list[float]]:
    """The order, its random rows, and the true accuracy after each batch."""
    y, judge = np.full(len(pool), -1), SETS[job.name].judge
    shuffled = np.random.default_rng([job.seed, 1]).permutation(len(pool))
    order: list[int] = []
    randoms: set[int] = set()
    accuracy = []
    while len(order) < BUDGET:
        ranked = rank(pool, y, BATCH, estimator=judge, seed=job.seed).indices.tolist()
        earlier = [row in randoms for row in order]
        free = shuffled[y[shuffled] < 0].tolist()
        for row, is_random in islice(
            with_random_share(ranked, free, SHARE, earlier=earlier), BATCH
        ):
            order.append(row)
            randoms.update([row] * is_random)
        y[order] = truth[order]
        guesses = predict(pool, y, estimator=judge).labels if np.ptp(y[order]) else y.max()
        accuracy.append(float((guesses == truth)[y < 0].mean()))
    return order, randoms, accuracy


def follow(job: Job) -> Outcome:
    X, every = load(job.folder, job.name)
    rows, test = split(len(X), job.seed)
    pool, truth, judge = Pool(X[rows]), every[rows], SETS[job.name].judge
    if job.is_shuffled:
        truth = np.random.default_rng(job.seed).permutation(truth)
    order, randoms, accuracy = label(pool, truth, job)

    def guess(known: Sequence[int], asked: Sequence[int]) -> dict[int, int]:
        if len(set(truth[list(known)])) < 2:
            return {}
        y = np.where(np.isin(np.arange(len(pool)), known), truth, -1)
        return dict(
            zip(asked, predict(pool, y, estimator=judge, rows=asked).labels.tolist(), strict=True)
        )

    history, progress = History(list(range(STOP_SET))), []
    for size in SIZES.tolist():
        while history.is_behind(order[:size]):
            history.advance(order[:size], randoms, guess)
        history.cross_validate(order[:size], guess)
        labels = {row: int(truth[row]) for row in order[:size]}
        progress.append(assess(history, labels, LOW_TARGET if job.is_shuffled else None))
    return Outcome(accuracy, progress, judged(judge, X, every, rows[order], test, job.seed))


def row_for(name: str, outcomes: list[Outcome]) -> list[str]:
    points = [
        (progress.curve[-1], accuracy)
        for outcome in outcomes
        for progress, accuracy in zip(outcome.progress, outcome.accuracy, strict=True)
        if progress.curve
    ]
    coverage = np.mean([point.low <= accuracy <= point.high for point, accuracy in points])
    width = np.mean([point.high - point.low for point, _ in points if point.labels == BUDGET])
    mean = np.mean([outcome.accuracy for outcome in outcomes], axis=0)
    plateau = SIZES[np.argmax(mean >= mean[-2:].mean() - PLATEAU)]
    stops = [
        (SIZES[place], outcome.accuracy[-1] - outcome.accuracy[place])
        for outcome in outcomes
        for place in np.flatnonzero([each.verdict != "keep going" for each in outcome.progress])[:1]
    ]
    advice = f"{len(stops)} of {len(outcomes)}"
    if stops:
        advice += ", at {:.0f}, {:.1%} before the end".format(*np.median(stops, axis=0))
    dismissed = dismissed_share([each for outcome in outcomes for each in outcome.progress])
    figures = [f"{coverage:.1%}", f"{100 * width:.0f}", f"{mean[-1]:.1%}", str(plateau)]
    return [name, *figures, advice, f"{dismissed:.0%}"]


def dismissed_share(assessments: list[Assessment]) -> float:
    """How many of those from `DISMISSED_FROM` labels on call the model no better than guessing."""
    sizes = np.resize(SIZES, len(assessments))
    is_dismissed = np.array([each.skill.level.startswith("no better") for each in assessments])
    return float(is_dismissed[sizes >= DISMISSED_FROM].mean())


@benchmark
@data_folder_argument
@click.option("--seeds", default=10, type=click.IntRange(min=2))
@click.option("--shuffled-seeds", default=2, type=click.IntRange(min=1))
def main(folder: Path, seeds: int, shuffled_seeds: int) -> None:
    """Print the intervals' coverage and the advice, then the savings with the random share."""
    jobs = [Job(folder, name, seed, False) for name, seed in product(PROTOCOL, range(seeds))]
    jobs += [
        Job(folder, name, seed, True) for name, seed in product(PROTOCOL, range(shuffled_seeds))
    ]
    outcomes = dict(zip(jobs, parallel_map(follow, jobs, workers=None, progress=None), strict=True))
    real = {n: [outcomes[Job(folder, n, seed, False)] for seed in range(seeds)] for n in PROTOCOL}
    header = ["Set", "Covered", "Width at 600", "Accuracy at 600", "Plateau"]
    header += ['"Gains are small"', '"No better"']
    print_table(header, (row_for(name, some) for name, some in real.items()))

    shuffled = [each for job in jobs if job.is_shuffled for each in outcomes[job].progress]
    praised = sum(each.has_learnt or each.verdict != "keep going" for each in shuffled)
    click.echo(f"On shuffled labels, {praised} of {len(shuffled)} assessments praise the model.")
    click.echo(f"{dismissed_share(shuffled):.0%} call it no better than guessing.\n")
    curves = {
        name: {
            "random": np.array([curve(Run(folder, name, "random", seed)) for seed in range(seeds)]),
            "auto with the share": np.array([outcome.macro_f1 for outcome in some]),
        }
        for name, some in real.items()
    }
    click.echo("\n".join(table_lines(curves, 0)))


if __name__ == "__main__":
    main()

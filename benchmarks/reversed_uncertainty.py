"""Repeats Cardellino, Teruel and Alonso i Alemany's experiment with reversed uncertainty sampling.

Run it as `python -m benchmarks.reversed_uncertainty DATA_FOLDER`. docs/results/papers.md
lists the choices that the paper leaves open.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.command import FOLDER, benchmark, data_folder_argument, markdown
from label_ranker.cli.terminal import progress_of
from label_ranker.reports.plots import draw_curves, picture
from label_ranker.reports.text import p_text
from ranked_batch import simulate
from ranked_batch.arrays import Floats, Matrix, Rows, sample_rows
from ranked_batch.simulation.comparison import PHASES, WHOLE, compare
from ranked_batch.simulation.parallel import parallel_map
from ranked_batch.simulation.run import Curves, stack_curves

SAMPLES = 10
DOCUMENTS = 1_000
TEST_DOCUMENTS = 200
FEWEST_OCCURRENCES = 10
BATCH = 10
MINORITY_CLASSES = 3
LEARNER = "multinomial-nb"
METHODS = {
    name: {"strategy": strategy, "estimator": LEARNER, "score": "least-confident"}
    for name, strategy in (("certain", "reversed-uncertainty"), ("uncertain", "uncertainty"))
}
PARTS = {WHOLE: (0, 1), **PHASES}
PUBLISHED = {
    "balanced": {
        ("certain", "uncertain"): ".68 .15 .37 .01 .27 .62 <.001",
        ("certain", "random"): ".92 .67 .65 .18 .65 .31 .79",
        ("uncertain", "random"): ".75 .35 .60 .23 .17 .68 <.001",
    },
    "skewed": {
        ("certain", "uncertain"): ".86 .10 <.001 <.001 .58 <.001 .03",
        ("certain", "random"): ".59 .56 <.001 .08 .55 <.001 <.001",
        ("uncertain", "random"): ".67 .22 .68 .15 .08 .03 .29",
    },
}

Scores = dict[str, Floats]  # Each method's curves, of shape (samples, points).


def count_ngrams(texts: Sequence[str]) -> Matrix:
    counts = CountVectorizer(ngram_range=(1, 3)).fit_transform(texts)
    return counts[:, np.asarray(counts.sum(axis=0)).ravel() >= FEWEST_OCCURRENCES]


def skew(y: Rows) -> Rows:
    """The three largest classes become 1 to 3, and all the others the catch-all class 0."""
    counts = np.bincount(y)
    numbers = np.zeros_like(counts)
    numbers[np.argsort(-counts, kind="stable")[:MINORITY_CLASSES]] = range(1, MINORITY_CLASSES + 1)
    return numbers[y]


def run_sample(job: tuple[Sequence[str], Rows, int]) -> dict[str, dict[str, Curves]]:
    texts, y, seed = job
    X, budget = count_ngrams(texts), len(y) - TEST_DOCUMENTS
    return {
        dataset: simulate(
            X,
            labels,
            METHODS,
            judge=LEARNER,
            budget=budget,
            batch=BATCH,
            start=BATCH,
            splits=1,
            test_rows=TEST_DOCUMENTS,
            points=budget // BATCH,
            seed=seed,
            workers=1,
        ).curves
        for dataset, labels in (("balanced", y), ("skewed", skew(y)))
    }


def p_over_rounds(first: Floats, second: Floats, start: float, stop: float) -> float:
    """Student's unpaired test, with the rounds of the two mean curves as its samples."""
    rounds = slice(round(start * first.shape[1]), round(stop * first.shape[1]))
    return float(stats.ttest_ind(first.mean(axis=0)[rounds], second.mean(axis=0)[rounds]).pvalue)


def table(title: str, dataset: str, sizes: Rows, scores: Scores) -> Iterator[str]:
    """Table 1 in Markdown: the published p-values, ours by two tests, and who is ahead."""
    return markdown([title, "", *PARTS], _table_rows(dataset, sizes, scores))


def _table_rows(dataset: str, sizes: Rows, scores: Scores) -> Iterator[list[str]]:
    parts = compare(sizes, scores).parts
    for (first, second), published in PUBLISHED[dataset].items():
        differences = [parts[part].differences[first, second] for part in PARTS]
        rows = {
            "published": published.split(),
            "over rounds": [
                p_text(p_over_rounds(scores[first], scores[second], *shares))
                for shares in PARTS.values()
            ],
            "paired": [p_text(difference.p) for difference in differences],
            "lead, points": [f"{100 * difference.gain.mean:+.1f}" for difference in differences],
        }
        for name, cells in rows.items():
            pair = f"{first} vs. {second}" if name == "published" else ""
            yield [pair, name, *cells]


def draw(path: Path, sizes: Rows, panels: dict[str, Scores]) -> None:
    with picture(path, 1 + 4.5 * len(panels), 3.4) as figure:
        for place, (title, scores) in enumerate(panels.items(), start=1):
            axes = figure.add_subplot(1, len(panels), place)
            draw_curves(axes, sizes, scores)
            axes.set(title=title, xlabel="labelled documents", ylabel="%")
        axes.legend(loc="lower right")


@benchmark
@data_folder_argument
@click.option(
    "--output",
    type=FOLDER,
    default=".",
    help="The folder for the two figures.",
)
@click.option("--seed", default=0, type=click.IntRange(min=0), help="The first sample's seed.")
def main(folder: Path, output: Path, seed: int) -> None:
    """Print table 1 and draw both figures, from DATA_FOLDER/text/20newsgroups.csv.gz."""
    file = folder / "text" / "20newsgroups.csv.gz"
    if not file.is_file():
        raise click.ClickException(f"{file} is missing; it needs the columns text and label.")
    posts = pd.read_csv(file, keep_default_na=False)
    y, _ = pd.factorize(posts["label"], sort=True)
    samples = {each: sample_rows(len(y), DOCUMENTS, each) for each in range(seed, seed + SAMPLES)}
    jobs = [(posts["text"].iloc[rows].tolist(), y[rows], each) for each, rows in samples.items()]
    with progress_of("Samples") as progress:
        runs = parallel_map(run_sample, jobs, progress=progress)
    sizes = np.arange(BATCH, DOCUMENTS - TEST_DOCUMENTS + 1, BATCH)
    for dataset, panels in measure(runs).items():
        draw(output / f"reversed-uncertainty-{dataset}.png", sizes, panels)
        for title, scores in panels.items():
            click.echo("\n".join(table(title, dataset, sizes, scores)) + "\n")


def measure(runs: list[dict[str, dict[str, Curves]]]) -> dict[str, dict[str, Scores]]:
    """The panels of each figure. A mean of TPRs that is weighted by class size is accuracy."""
    names = list(runs[0]["balanced"])
    skewed = {name: stack_curves([run["skewed"][name] for run in runs]) for name in names}
    return {
        "balanced": {
            "Balanced: accuracy": {
                name: np.concatenate([run["balanced"][name].accuracy for run in runs])
                for name in names
            }
        },
        "skewed": {
            "Skewed: TPR, weighted by class size": {n: skewed[n].accuracy for n in names},
            "Skewed: TPR, all classes alike": {n: np.nanmean(skewed[n].recall, -1) for n in names},
        },
    }


if __name__ == "__main__":
    main()

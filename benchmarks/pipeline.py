"""From raw text or table to a model: the product, against TF-IDF and logistic regression in order.

Run it as `python -m benchmarks.pipeline DATA_FOLDER`.
docs/results/labels-saved.md describes the folder.
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.command import benchmark, data_folder_argument, print_table
from benchmarks.raw_sets import NAMES, RawSet, read_set
from benchmarks.savings.protocol import BATCH, BUDGET, judged, split
from ranked_batch import Pool
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.simulation.replay import replay

TEXT_FEATURES = ("tfidf", "sentences", "joined")
COLUMNS = ("Usual, import order", "Usual, random order", *TEXT_FEATURES)
LEAST_POOL = 1_500


def pool_and_test(length: int, seed: int) -> tuple[Rows, Rows]:
    """The protocol's split, with fewer test rows if it would leave little to choose from."""
    pool, test = split(length, seed)
    moved, test = np.split(test, [max(0, LEAST_POOL - len(pool))])
    return np.concatenate([pool, moved]), test


def usual_curve(X: Matrix, truth: Rows, seed: int, *, is_shuffled: bool) -> Floats:
    pool, test = pool_and_test(len(truth), seed)
    order = pool if is_shuffled else np.sort(pool)
    return judged("logistic", X, truth, order[:BUDGET], test, seed)


def product_curve(X: Matrix, truth: Rows, seed: int) -> Floats:
    pool, test = pool_and_test(len(truth), seed)
    order = replay(Pool(X[pool]), truth[pool], batch=BATCH, budget=BUDGET, seed=seed)
    return judged("auto", X, truth, pool[order], test, seed)


def cells(raw: RawSet, seeds: range) -> Iterator[str]:
    is_text = raw.sentences is not None
    usual = TfidfVectorizer().fit_transform(raw.frame["text"]) if is_text else raw.features()
    for is_shuffled in (False, True):
        yield cell([usual_curve(usual, raw.truth, seed, is_shuffled=is_shuffled) for seed in seeds])
    for text_features in TEXT_FEATURES:
        if is_text or text_features == "joined":
            X = raw.features(text_features)
            yield cell([product_curve(X, raw.truth, seed) for seed in seeds])
        else:
            yield ""


def cell(curves: list[Floats]) -> str:
    mean = np.mean(curves, axis=0)
    return f"{mean.mean():.1f} ({mean[-1]:.1f})"


@benchmark
@data_folder_argument
@click.option("--set", "names", multiple=True, type=click.Choice(NAMES), default=NAMES)
@click.option("--seeds", default=3, type=click.IntRange(min=1))
def main(folder: Path, names: tuple[str, ...], seeds: int) -> None:
    """Print the mean macro-F1 from 25 to 600 labels and, in brackets, that at 600."""
    rows = ([name, *cells(read_set(folder, name), range(seeds))] for name in names)
    print_table(["Set", *COLUMNS], rows)


if __name__ == "__main__":
    main()

"""What `estimator="auto"` picks for the product's features, beside every named estimator.

Run it as `python -m benchmarks.estimator_choice DATA_FOLDER`.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.command import benchmark, data_folder_argument, print_table
from benchmarks.raw_sets import RawSet, read_set
from benchmarks.savings.protocol import split
from ranked_batch.arrays import Matrix, Rows
from ranked_batch.estimators import ESTIMATORS
from ranked_batch.simulation.judges import find_judge
from ranked_batch.simulation.metrics import macro_f1

SIZES = np.array([100, 250, 600])
SEEDS = range(3)
COMPARED = ("auto", *ESTIMATORS)


def cases(folder: Path) -> Iterator[tuple[str, RawSet]]:
    names = ("trec", "20newsgroups", "letter", "pendigits", "adult")
    sets = {name: read_set(folder, name) for name in names}
    yield from sets.items()
    for name in ("letter", "pendigits"):
        raw = sets[name]
        yield f"{name}, numbers as categories", raw._replace(frame="level " + raw.frame)
        idle = pd.DataFrame(np.random.default_rng(0).zipf(1.5, (len(raw.frame), 4)) % 60)
        frame = raw.frame.join("kind " + idle.astype(str).add_prefix("idle "))
        yield f"{name} beside idle categories", raw._replace(frame=frame)
    text, table = sets["trec"], sets["adult"]
    both = text._replace(frame=text.frame.join(table.frame))
    yield "trec beside adult, trec's classes", both
    yield "trec beside adult, adult's classes", both._replace(truth=table.truth[: len(text.truth)])


def score(estimator: str, X: Matrix, truth: Rows, seed: int) -> float:
    pool, test = split(len(truth), seed)
    labelled = pool[: SIZES[-1]]
    predictions = find_judge(estimator)(X[labelled], truth[labelled], X[test], SIZES, seed)
    return 100 * float(macro_f1(predictions, truth[test]).mean())


def cells(raw: RawSet) -> Iterator[str]:
    X = raw.features()
    yield str(X.shape[1])
    for estimator in COMPARED:
        yield f"{np.mean([score(estimator, X, raw.truth, seed) for seed in SEEDS]):.1f}"


@benchmark
@data_folder_argument
def main(folder: Path) -> None:
    """Print the mean macro-F1 at 100, 250 and 600 random labels."""
    rows = ([name, *cells(raw)] for name, raw in cases(folder))
    print_table(["Set", "Columns", *COMPARED], rows)


if __name__ == "__main__":
    main()

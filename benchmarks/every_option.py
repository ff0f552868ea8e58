"""Times every strategy, similarity, estimator and score, from Python and from the command line.

Run it as `python -m benchmarks.every_option`, on an idle machine.
"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.command import print_table
from benchmarks.timing import clustered, first_labels, seconds
from ranked_batch import ESTIMATORS, SCORES, SIMILARITIES, STRATEGIES, rank
from ranked_batch.arrays import Rows

SIZES = (1_000, 100_000)
PICKS = 100
WORDS, WORDS_IN_TEXT, TOPICS = 30_000, 30, 20
TABLE_COLUMNS = 16


def methods() -> Iterator[dict[str, str]]:
    """Each part under a strategy that makes it do all its work."""
    yield from ({"strategy": name} for name in STRATEGIES)
    yield from ({"strategy": "ranked-batch", "similarity": name} for name in SIMILARITIES)
    yield from ({"estimator": name} for name in ESTIMATORS)
    yield from ({"score": name} for name in SCORES)


def made_up_texts(rows: int) -> tuple[list[str], Rows]:
    """Words as unevenly used as real ones, of which each topic moves a third elsewhere."""
    random = np.random.default_rng(0)
    truth = random.integers(TOPICS, size=rows)
    words = random.zipf(1.1, (rows, WORDS_IN_TEXT))
    words[:, ::3] += 1_000 * (1 + truth[:, np.newaxis])
    return [" ".join(f"w{word}" for word in text) for text in (words % WORDS).tolist()], truth


def labels_for(truth: Rows) -> Rows:
    return first_labels(truth, min(len(truth) // 10, 1_000))


def from_python() -> Iterator[list[str]]:
    pools = [clustered(rows) for rows in SIZES]
    for texts, truth in map(made_up_texts, SIZES):
        pools.append((TfidfVectorizer(dtype=np.float32).fit_transform(texts), truth))
    for method in methods():
        calls = [partial(rank, X, labels_for(truth), PICKS, **method) for X, truth in pools]
        for small in calls[:: len(SIZES)]:
            small()  # Imports and compiles what it needs.
        yield [" ".join(list(method.items())[-1]), *(f"{seconds(call):.2f}" for call in calls)]


def from_the_command_line(folder: Path) -> Iterator[list[str]]:
    files = []
    for kind in ("table", "text"):
        for rows in SIZES:
            data, truth = clustered(rows) if kind == "table" else made_up_texts(rows)
            columns = {"text": data} if kind == "text" else data[:, :TABLE_COLUMNS].round(4)
            labels = [f"class {label}" if label >= 0 else "" for label in labels_for(truth)]
            files.append(folder / f"{kind}-{rows}.csv")
            frame = pd.DataFrame(columns).add_prefix("x" if kind == "table" else "")
            frame.assign(label=labels).to_csv(files[-1], index=False)
    command = [sys.executable, "-m", "label_ranker", "rank", "--text-features=tfidf"]
    limited = [[f"--strategy={name}", f"--limit={PICKS}"] for name in STRATEGIES]
    for flags in [*limited, ["--strategy=auto"], ["--strategy=ranked-batch"]]:
        calls = [
            partial(subprocess.run, [*command, *flags, file], capture_output=True, check=True)
            for file in files
        ]
        yield [" ".join(flags), *(f"{seconds(call):.1f}" for call in calls)]


@click.command()
def main() -> None:
    """Print seconds, from raw features in Python and with start-up on the command line."""
    sizes = [f"{rows:,}" for rows in SIZES]
    print_table(["", *(f"{k}, {n}" for k in ("Dense", "Sparse") for n in sizes)], from_python())
    with TemporaryDirectory() as folder:
        header = ["", *(f"{kind}, {rows}" for kind in ("Table", "Text") for rows in sizes)]
        print_table(header, from_the_command_line(Path(folder)))


if __name__ == "__main__":
    main()

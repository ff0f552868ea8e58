"""The sizes of a simulation, with defaults that suit the data, and its random splits."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ranked_batch.arrays import Rows
from ranked_batch.checks import check_count, check_seed, has_label

# The budget, splits, test rows and rounds are those of benchmarks/savings; the rest is judgement.
FEWEST_ROWS = 30  # Fewer labelled rows are refused.
SMALLEST_BUDGET = 8  # Two points for each quarter of the run.
TEST_SHARE = 1 / 3  # The share of the rows that is held out to test on,
MOST_TEST_ROWS = 2_000  # up to this many.
MOST_POOL_ROWS = 5_000  # The rows to choose from.
BUDGET = 600  # The labels in a run.
SPLITS = 10  # The runs of each method.
MOST_ROUNDS = 24  # The rankings in a run.
LABELS_PER_ROUND = 8  # A fit to few rows costs nearly as much as one to many, so make fewer.


@dataclass(frozen=True)
class Split:
    """One draw of a pool and test rows, in random order, and the seed for all done with them."""

    pool: Rows
    test: Rows
    seed: int


@dataclass(frozen=True)
class Plan:
    """The sizes of a simulation, as `simulate` explains them."""

    rows: Rows  # The labelled rows.
    pool_rows: int
    test_rows: int
    budget: int
    batch: int
    start: int
    sizes: Rows  # The label counts at which the judge is trained.
    splits: int
    seed: int

    @property
    def overlap(self) -> float:
        """How much the splits have in common, as `statistics.mean_interval` takes it."""
        return self.test_rows / (len(self.rows) - self.test_rows)

    def split(self, number: int) -> Split:
        """Draw the pool and the test rows of the split with this number."""
        random = np.random.default_rng([self.seed, number])
        test, rest = np.split(random.permutation(self.rows), [self.test_rows])
        return Split(rest[: self.pool_rows], test, int(random.integers(2**31)))


def make_plan(
    labels: Rows,
    *,
    budget: int | None = None,
    batch: int | None = None,
    start: int = 0,
    splits: int = SPLITS,
    pool_rows: int | None = None,
    test_rows: int | None = None,
    points: int | None = None,
    seed: int = 0,
) -> Plan:
    """Check what was asked for, and fill in what was not. `simulate` explains the arguments."""
    rows = np.flatnonzero(has_label(labels))
    _check_classes(labels[rows])
    wanted = _given("budget", budget, BUDGET, least=SMALLEST_BUDGET)
    test = _given("test_rows", test_rows, min(int(TEST_SHARE * len(rows)), MOST_TEST_ROWS))
    if len(rows) - test < SMALLEST_BUDGET:
        raise ValueError(
            f"{test:,} test rows leave too few of the {len(rows):,} labelled rows to choose from; "
            f"hold out {len(rows) - SMALLEST_BUDGET:,} at most"
        )
    # A pool that the budget nearly empties would leave a strategy nothing to choose.
    most = _given("pool_rows", pool_rows, max(MOST_POOL_ROWS, 2 * wanted), least=SMALLEST_BUDGET)
    pool = min(most, len(rows) - test)
    budget = min(wanted, pool)
    if check_count("start", start) >= budget:
        raise ValueError(f"start must be below the budget of {budget:,} labels; got {start:,}")
    rounds = min(max(budget // LABELS_PER_ROUND, SMALLEST_BUDGET), MOST_ROUNDS)
    points = min(_given("points", points, rounds, least=SMALLEST_BUDGET), budget)
    return Plan(
        rows=rows,
        pool_rows=pool,
        test_rows=test,
        budget=budget,
        batch=min(_given("batch", batch, ceil(budget / rounds)), budget),
        start=start,
        sizes=np.arange(1, points + 1) * budget // points,
        splits=check_count("splits", splits, 1),
        seed=check_seed(seed),
    )


def _given(name: str, value: int | None, default: int, least: int = 1) -> int:
    return default if value is None else check_count(name, value, least)


def _check_classes(labels: Rows) -> None:
    if len(labels) < FEWEST_ROWS:
        raise ValueError(f"it takes at least {FEWEST_ROWS} labelled rows; got {len(labels)}")
    classes = len(np.unique(labels, axis=0))
    if classes < 2:
        raise ValueError("it takes two classes or more; all rows have the same label")
    if labels.ndim == 1 and classes > len(labels) / 2:
        raise ValueError(
            f"{len(labels):,} labelled rows hold {classes:,} different labels, which look like "
            "ids, measurements or free text; it takes classes with several rows each"
        )

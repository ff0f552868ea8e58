"""Rankings that share one Pool between threads."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context
from threading import Event

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info

from ranked_batch import STRATEGIES, Pool, cores, rank

X, DIGITS = load_digits(return_X_y=True)


def first_labels(count):
    return np.where(np.arange(len(X)) < count, DIGITS, -1)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_threads_with_different_labels_get_the_picks_they_would_get_alone(strategy):
    def picks(features, count):
        ranking = rank(features, first_labels(count), 200, strategy=strategy, estimator="knn")
        return ranking.indices.tolist()

    pool, counts = Pool(X), [0, 80, 20, 60, 40, 100]
    with ThreadPoolExecutor(3) as threads:
        together = list(threads.map(lambda count: picks(pool, count), counts))

    assert together == [picks(X, count) for count in counts]


@pytest.mark.parametrize("strategy", ["auto", "ranked-batch"])
def test_a_ranking_finishes_during_another_and_global_settings_are_restored(strategy):
    fitting, released = Event(), Event()

    class HeldClassifier(LogisticRegression):
        def fit(self, X, y):
            fitting.set()
            assert released.wait(60), "the other ranking waited for this one"
            return super().fit(X, y)

    pool, y = Pool(X), first_labels(30)
    before = threadpool_info(), list(warnings.filters)
    with ThreadPoolExecutor(1) as threads:
        held = threads.submit(rank, pool, y, strategy=strategy, estimator=HeldClassifier())
        assert fitting.wait(60)
        short = rank(pool, y, 36, strategy=strategy)
        released.set()

    assert len(short.indices) == 36
    assert len(held.result().indices) == len(X) - 30
    assert (threadpool_info(), warnings.filters) == before


@pytest.mark.parametrize("strategy", ["auto", "ranked-batch"])
def test_the_number_of_cores_does_not_change_a_ranking(strategy, monkeypatch):
    monkeypatch.setattr(cores, "ROW_BLOCK", 100)

    def with_threads(count):
        monkeypatch.setattr(cores, "cpu_count", lambda: count)
        with ThreadPoolExecutor(1) as new_caller:
            return new_caller.submit(rank, X, first_labels(60), 300, strategy=strategy).result()

    assert np.array_equal(with_threads(1), with_threads(5))


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_process_can_share_work_out_again():
    cores.on_all_cores(abs, [-1, -2])

    with get_context("fork").Pool(1) as child:
        assert child.apply_async(cores.on_all_cores, (abs, [-3, -4])).get(timeout=30) == [3, 4]


def test_the_trees_never_clear_the_warning_filters_that_all_threads_share(monkeypatch):
    cleared = []
    monkeypatch.setattr(warnings, "resetwarnings", lambda: cleared.append(True))
    assert len(rank(X, first_labels(50), 5, estimator="trees").indices) == 5
    assert not cleared

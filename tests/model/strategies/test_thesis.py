"""Holds `ranked-batch` to a literal transcription of the thesis's algorithms."""

import numpy as np
import pytest
from scipy import sparse

from ranked_batch import SIMILARITIES, cores, rank
from ranked_batch.spaces import by_column, euclidean, nearest
from ranked_batch.strategies import cold_start, greedy

TIE = 1e-5


def chebyshev(X):
    """Equation 3.7. A constant column has no differences to count."""
    ranges = np.ptp(X, axis=0)
    return lambda p, q: (
        1 - max((abs(p[i] - q[i]) / ranges[i] for i in np.flatnonzero(ranges)), default=0)
    )


def cosine(X):
    """Equation 3.8. Zero vectors resemble only each other."""

    def similarity(p, q):
        if not p.any() or not q.any():
            return float(not p.any() and not q.any())
        return abs(p @ q) / (np.linalg.norm(p) * np.linalg.norm(q))

    return similarity


def euclid(X):
    """Equation 3.9."""
    greatest = max(np.linalg.norm(p - q) for p in X for q in X)
    return lambda p, q: 1 - np.linalg.norm(p - q) / greatest


def manhattan(X):
    """Equation 3.10."""
    greatest = np.ptp(X, axis=0).sum()
    return lambda p, q: 1 - np.abs(p - q).sum() / greatest


EQUATIONS = {"chebyshev": chebyshev, "cosine": cosine, "euclidean": euclid, "manhattan": manhattan}


def knn_uncertainty(X, y, labelled, row):
    """Algorithm 2 and equation 3.5."""
    voters = sorted(labelled, key=lambda other: np.linalg.norm(X[row] - X[other]))[:10]
    return 1 - np.bincount(y[voters]).max() / len(voters) if voters else 0


def best_of(scores):
    least = max(scores.values()) - TIE
    return min(row for row, score in scores.items() if score >= least)


def literal_ranking(X, y, given, equation):
    similarity = [[equation(p, q) for q in X] for p in X]
    estimated = [row for row in range(len(X)) if y[row] >= 0]
    unranked = [row for row in range(len(X)) if y[row] < 0]
    alpha = len(unranked) / len(X)
    uncertainty = {
        row: knn_uncertainty(X, y, estimated, row) if given is None else given[row]
        for row in unranked
    }
    ranking = []
    while unranked:  # Algorithm 1.
        scores = {}
        for row in unranked:  # Algorithm 6.
            biggest = max((similarity[row][other] for other in estimated), default=0)  # 5.
            scores[row] = alpha * (1 - biggest) + (1 - alpha) * uncertainty[row]
        if estimated:
            pick = best_of(scores)
        else:  # Algorithm 7.
            pick = best_of(
                {u: np.mean([similarity[u][v] for v in unranked if v != u]) for u in unranked}
            )
        ranking.append((pick, scores[pick]))
        estimated.append(pick)
        unranked.remove(pick)
    return ranking


# Twelve seeds give every kind of pool below.
SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 48))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_picks_and_scores_match_the_literal_algorithm(similarity, seed, monkeypatch):
    random = np.random.default_rng(seed)
    # Tiny blocks, so that a pool small enough for the literal version crosses their edges.
    monkeypatch.setattr(greedy, "LEADERS", random.choice([1, 4, 96]))
    monkeypatch.setattr(cores, "ROW_BLOCK", 16)
    monkeypatch.setattr(nearest, "SHORTEST_STRETCH", 2)
    monkeypatch.setattr(nearest, "LONGEST_STRETCH", 5)
    monkeypatch.setattr(euclidean, "BLOCK", 16)
    monkeypatch.setattr(by_column, "MOST_DIFFERENCES", 200)
    rows = random.integers(30, 70)
    X = random.normal(size=(rows, random.integers(2, 20)))
    y = np.full(rows, -1)
    labelled = random.choice(rows, random.choice([0, 1, 6, 25]), replace=False)
    y[labelled] = random.integers(3, size=len(labelled))
    given = None
    if seed % 2:
        # Copies, zero rows and ties. The thesis does not say how kNN breaks ties, so it sits out.
        X = (X / 2).round()[random.integers(rows, size=rows)]
        given = random.integers(3, size=rows) / 2
    if seed % 4 == 2:
        # Columns as tables have them: one far from zero, one wide and one constant.
        X = np.column_stack([X[:, 0] + 2000, 50 * X[:, 1], np.full(rows, 3), X[:, 2:]])

    features = sparse.csr_array(X) if seed % 3 == 0 else X
    ranking = rank(features, y, strategy="ranked-batch", similarity=similarity, uncertainty=given)

    indices, scores = zip(*literal_ranking(X, y, given, EQUATIONS[similarity](X)), strict=True)
    assert ranking.indices.tolist() == list(indices)
    assert ranking.scores == pytest.approx(scores, abs=2e-6)


def test_a_near_tie_goes_to_the_lowest_row_even_outside_the_leading_block():
    rows = 500
    uncertainty = np.linspace(0, 1e-3, rows)  # Weighted by 1/500, so all within the tie.
    y = [0] + [-1] * (rows - 1)

    ranking = rank(np.eye(rows), y, strategy="ranked-batch", uncertainty=uncertainty)

    assert ranking.indices.tolist() == list(range(1, rows))


def test_a_sampled_cold_start_still_picks_a_central_row(monkeypatch):
    monkeypatch.setattr(cold_start, "EXACT_UP_TO", 100)
    angles = np.linspace(-0.7, 0.7, 1000)
    X = np.column_stack([np.cos(angles), np.sin(angles)])

    (first,) = rank(X, np.full(1000, -1), 1, strategy="ranked-batch").indices

    assert abs(angles[first]) < 0.1


@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_array])
def test_a_large_pools_euclidean_scale_bounds_its_diameter_within_a_factor_of_two(
    pack, monkeypatch
):
    X = pack(np.random.default_rng(0).exponential(size=(300, 5)))
    rows = np.arange(300)
    monkeypatch.setattr(euclidean, "EXACT_DIAMETER_UP_TO", 100)

    assert 0.5 <= euclidean.Euclidean(X).distances(rows, rows).max() <= 1

import numpy as np
import pytest
from scipy import stats

from benchmarks import reversed_uncertainty as paper


def test_ngrams_are_kept_by_occurrences_not_by_documents():
    X = paper.count_ngrams(["aa " * 12, "bb cc"] + ["bb"] * 8)
    assert X.toarray().tolist() == [[12, 11, 10]] + [[0, 0, 0]] * 9


def test_the_three_largest_classes_become_the_minorities():
    y = np.repeat(range(5), [1, 4, 2, 5, 3])
    assert paper.skew(y).tolist() == np.repeat([0, 2, 0, 1, 3], [1, 4, 2, 5, 3]).tolist()


def test_a_quarter_is_tested_on_its_own_rounds():
    first, second = np.random.default_rng(0).random((2, 3, 80))
    expected = stats.ttest_ind(first[:, 20:40].mean(axis=0), second[:, 20:40].mean(axis=0))
    assert paper.p_over_rounds(first, second, 0.25, 0.5) == pytest.approx(expected.pvalue)


def test_all_strategies_start_and_end_on_the_same_documents():
    random = np.random.default_rng(0)
    y = random.integers(5, size=280)
    texts = [" ".join(f"w{word}" for word in random.integers(20, size=6) + 3 * each) for each in y]
    runs = [paper.run_sample((texts, y, seed)) for seed in (0, 1)]
    scores = paper.measure(runs)["balanced"]["Balanced: accuracy"]
    for name in ("certain", "uncertain"):
        assert (scores[name][:, [0, -1]] == scores["random"][:, [0, -1]]).all()
        assert (scores[name] != scores["random"]).any()
    lines = list(paper.table("Accuracy", "balanced", np.arange(10, 81, 10), scores))
    assert lines[2].startswith("| certain vs. uncertain | published | .68 | .15 |")
    assert {line.count("|") for line in lines} == {10}

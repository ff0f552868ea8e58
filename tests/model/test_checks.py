"""Bad input is refused with the value and what would be valid."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OutputCodeClassifier

from ranked_batch import Pool, rank


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0], [np.nan], [1]]}, "nan in row 1.*finite"),
        ({"X": sparse.csr_array([[0, 1], [0, 0], [-np.inf, 0]])}, "-inf in row 2.*finite"),
        ({"X": [[0], [1e30], [1]]}, r"1e\+30 in row 1.*at most"),
        ({"X": [1, 2, 3]}, r"2-D.*\(3,\)"),
        ({"X": np.empty((3, 0))}, r"at least one column.*\(3, 0\)"),
        ({"X": [["a"], ["b"], ["c"]]}, "real numbers.*'a'"),
        ({"y": [0, -1]}, r"3 rows.*\(2,\)"),
        ({"y": np.eye(2)}, r"multi-label y.*3 rows.*\(2, 2\)"),
        ({"y": np.empty((3, 0))}, r"a column for each class.*\(3, 0\)"),
        ({"y": [[0, 1], [1, -1], [-1, -1]]}, r"only -1 where unlabelled.*\[ 1 -1\] at position 1"),
        ({"y": [[0, 2], [1, 0], [-1, -1]]}, r"0s and 1s.*\[0 2\] at position 0"),
        ({"y": [[1, 1], [0, 0], [-1, -1]], "score": "expected-error"}, "multi-label.*'margin'"),
        ({"y": [[1, 1], [0, 0], [-1, -1]], "score": "expected-log-loss"}, "multi-label.*'margin'"),
        ({"uncertainty": lambda rows: rows + 2}, r"uncertainty.*\[0, 1\]"),
        ({"uncertainty": lambda rows: 0.5}, r"one score for each of the 3 rows.*\(\)"),
        ({"y": [0, 0.5, -1]}, "class numbers.*0.5 at position 1"),
        ({"y": [0, np.nan, -1]}, "-1 where unlabelled.*nan"),
        ({"y": [0, -2, -1]}, "-1 where unlabelled.*-2"),
        ({"y": [0, None, -1]}, "numbers.*None"),
        ({"k": -1}, "k must.*0 or more.*-1"),
        ({"k": 2.5}, "k must.*whole.*2.5"),
        ({"seed": -3}, "seed must.*-3"),
        ({"seed": 2**32}, "seed must.*4294967296"),
        ({"strategy": "best"}, "'best'.*'auto', 'ranked-batch'"),
        ({"similarity": "jaccard"}, "'jaccard'.*'chebyshev', 'cosine', 'euclidean', 'manhattan'"),
        ({"score": "doubt"}, "'doubt'.*'least-confident', 'margin', 'entropy'"),
        ({"alpha": 1.5}, "alpha 1.5.*'speed', or a number from 0 to 1"),
        ({"alpha": np.nan}, "alpha nan"),
        ({"speed": 0}, "speed must.*above 0.*0"),
        ({"cold_start": 20}, "cold start 20.*'central', 'random', or a random share from 0 to 1"),
        ({"estimator": "os.system"}, "'os.system'.*scikit-learn classifier"),
        ({"estimator": "VotingClassifier"}, "'VotingClassifier' wraps another"),
        ({"estimator": "svm"}, "'svm'.*'auto', 'knn', 'gaussian-nb', .*'trees'"),
        ({"estimator": LinearRegression()}, "LinearRegression.*'knn'"),
        ({"estimator": OutputCodeClassifier(LogisticRegression())}, "predict_proba"),
        ({"uncertainty": [0, 1.5, 0]}, r"\[0, 1\].*1.5"),
        ({"uncertainty": [0, np.nan, 0]}, r"\[0, 1\].*nan"),
        ({"uncertainty": [0, 1]}, r"uncertainty.*3 rows.*\(2,\)"),
        ({"chosen": [3]}, "chosen.*0 to 2; got 3"),
        ({"candidates": [-1]}, "candidates.*0 to 2; got -1"),
        ({"candidates": [True, False, True]}, "row numbers; got bool"),
    ],
)
def test_rank_names_the_bad_value(change, message):
    with pytest.raises(ValueError, match=message):
        rank(**{"X": np.eye(3), "y": [0, -1, -1], **change})


def test_a_pool_checks_its_features_and_options():
    with pytest.raises(ValueError, match="inf in row 0"):
        Pool([[np.inf]])
    with pytest.raises(ValueError, match=r"'best'.*'auto'"):
        Pool(np.eye(3)).prepare("best")

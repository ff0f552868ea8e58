import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from ranked_batch import ESTIMATORS, SIMILARITIES, Pool
from ranked_batch.advice.estimator_advice import HeldOut, hold_out
from ranked_batch.advice.impact import RandomSimilarity, cell_options, effects, variation_shares
from ranked_batch.advice.similarity_advice import average_precisions, signal_to_noise


def reliability(confidence, is_right):
    predicted = np.array([is_right], int)
    return HeldOut(predicted, np.array([confidence]), np.ones(len(is_right), int)).reliability()


def test_a_nearly_empty_bin_sways_only_the_thesis_error():
    bins = reliability([0.95] * 100 + [0.4], [True] * 95 + [False] * 5 + [True])
    assert bins.accuracy.tolist() == [1, 0.95]
    assert bins.mse == pytest.approx(0.6**2 / 2)
    assert bins.weighted_mse == pytest.approx(0.6**2 / 101)


def test_each_share_of_ten_votes_has_a_bin_of_its_own():
    tenths = np.arange(1, 11) / 10
    bins = reliability([*tenths, *tenths.astype(np.float32)], [True] * 20)
    assert bins.confidence == pytest.approx(tenths)
    assert bins.share == pytest.approx([0.1] * 10)


def test_no_row_is_predicted_by_a_model_that_has_seen_it():
    def remember(training):
        return lambda rows: np.eye(2)[np.isin(rows, training.rows).astype(int)]

    held = hold_out(Pool(np.eye(21)).memory, np.array([3, 8, 8] * 7), remember, seed=0)
    assert (held.predicted == 3).all()


def test_a_class_of_two_rows_is_always_learnt_and_one_of_one_never():
    truth = np.array([0] * 20 + [1, 1, 2])
    memory = Pool(np.eye(3)[truth]).memory
    held = hold_out(memory, truth, ESTIMATORS["rocchio"], seed=0)
    assert (held.predicted == truth).all(axis=0).tolist() == [True] * 22 + [False]


@pytest.mark.parametrize("similarity", ["cosine", "euclidean"])
def test_average_precision_is_scikit_learns_even_with_ties(similarity):
    random = np.random.default_rng(0)
    X, truth = random.integers(3, size=(30, 2)), np.append(random.integers(3, size=29), 9)
    space, rows = SIMILARITIES[similarity](X.astype(float)), np.arange(30)
    distances = space.distances(rows, rows)
    expected = [
        average_precision_score(truth[rows != row] == truth[row], -distances[row, rows != row])
        for row in range(29)
    ]
    assert average_precisions(space, truth) == pytest.approx([*expected, np.nan], nan_ok=True)


def test_ap_snr_is_the_mean_over_the_deviation_and_stays_finite():
    assert signal_to_noise(np.array([0.5, 0.9, np.nan])) == pytest.approx(0.7 / 0.2)
    assert 100 < signal_to_noise(np.ones(5)) < np.inf


def test_the_factorial_design_recovers_the_effects_that_made_the_responses():
    # 41 + 21.5 A + 9.5 B + 5 AB, in the order of LEVELS, and errors that sum to zero.
    errors = np.array([[0, -3, 1, -2], [3, 0, 4, -2], [-3, 3, -5, 4]])
    responses = np.array([15, 48, 24, 77]) + errors
    assert effects(responses).mean(axis=0) == pytest.approx([21.5, 9.5, 5])
    assert variation_shares(responses) == pytest.approx(np.array([5547, 1083, 300, 102]) / 7032)


def test_responses_that_never_vary_are_explained_by_nothing():
    assert variation_shares(np.full((3, 4), 0.1)) == (0, 0, 0, 0)


def test_a_low_level_puts_random_numbers_in_its_own_factors_place():
    assert cell_options((1, 1), 5, 0) == {}
    assert list(cell_options((-1, 1), 5, 0)) == ["uncertainty"]
    assert list(cell_options((1, -1), 5, 0)) == ["similarity"]


def test_the_random_similarity_is_symmetric_and_greatest_with_the_row_itself():
    space, rows = RandomSimilarity(np.ones((6, 1)), seed=0), np.arange(6)
    distances = space.distances(rows, rows)
    assert (distances == distances.T).all()
    assert ((distances == 0) == np.eye(6)).all()
    assert (space.paired(rows, rows[::-1]) == distances[rows, rows[::-1]]).all()

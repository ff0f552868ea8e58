"""What the model makes of each row: how unsure it is, and which class it would add a label to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.stats import rankdata

from ranked_batch.arrays import Floats, Rows, as_shares, sample_rows, smallest
from ranked_batch.cores import by_blocks, on_all_cores, row_blocks
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.estimators.kernel_ridge import left_out_predictions
from ranked_batch.strategies.request import Request
from ranked_batch.uncertainties.base import LEAST_PROBABILITY, Evidence

# These were chosen on the sets of benchmarks/savings.
LIKELY_CLASSES = 16  # The classes of a row whose need for labels counts.
BOUNDARY_SHIFT = 1.4  # How strongly a noisy rare class's probability is raised.
LARGE_SHARES = (0.15, 0.5)  # Between these shares of the labels, a class comes to dominate.
SHORTFALL_SAMPLE = 4_000  # The rows on which expected and predicted classes are compared.
SHORTFALL_SMOOTHING = 5  # Rows added to both counts, so that a tiny class gives no wild ratio.
MOST_LABELS = 400  # The labels that noise is judged from.
BENEFIT_OF_DOUBT = 2  # In labels. A class is taken to stand apart until it shows otherwise.
NOISY_SKILL, CLEAR_SKILL = 0.35, 0.9  # From all noise to none; `class_noise` defines the skill.

# A function from rows to their uncertainties, likeliest classes and those classes' likelihoods.
Appraise = Callable[[Rows], tuple[Floats, Rows, Floats]]


@dataclass(frozen=True)
class ModelDoubt:
    """The model's view of a working set: each row's uncertainty, and each class's need."""

    uncertainty: Floats  # For each row.
    likely_classes: Rows  # The likeliest for each row,
    likelihoods: Floats  # and their probabilities, scaled to add up to 1.
    counts: Floats  # One more than each class's labels.
    clarity: Floats  # For each class, from 0 if it looks like noise to 1 if it stands apart.

    def needs(self, counts: Floats) -> Floats:
        """How much each class wants another label. It falls as `counts` rise."""
        return np.asarray((counts / self.counts.max()) ** -self.clarity)


def fit_doubt(request: Request) -> Callable[[Rows], ModelDoubt]:
    """Fit the model, and return its view of any rows. It favours rare classes, as macro-F1 does.

    A rare class that stands apart needs more labels, so its likely rows go first. A noisy one
    would lose by that: most of those rows turn out to be something else, and teach the model never
    to predict it. For such a class, the uncertainty is moved out to the rows that the model misses.
    """
    training = request.training()
    if training is None:
        uncertainty_of = request.fit_uncertainty(without_model=1)
        return lambda rows: _without_classes(uncertainty_of(rows))
    evidence = Evidence(training, request.estimator, request.similarity)
    predict, scorer = evidence.predict, evidence.scorer(request.score)

    def appraise_marks(rows: Rows) -> tuple[Floats, Rows, Floats]:
        probabilities = predict(rows)
        return scorer(rows, probabilities), *_likeliest(probabilities[..., 1] + LEAST_PROBABILITY)

    if training.is_multi_label:
        return partial(_doubt, appraise_marks, training.classes.sum(axis=0), 0)
    labels = np.bincount(training.classes)
    # Without a large class to lose its rows to, a class goes on being predicted.
    dominance = float(np.interp(labels.max() / labels.sum(), LARGE_SHARES, [0, 1]))
    noise: Floats = np.zeros(len(labels))
    shifts = np.ones(len(labels), np.float32)
    if dominance:
        noise = class_noise(training) * dominance
        sample = request.memory.shuffled(request.seed)[:SHORTFALL_SAMPLE]
        shifts *= _shortfall(by_blocks(predict, sample)) ** (dominance / 2)
        shifts *= (labels.max() / labels) ** (BOUNDARY_SHIFT * noise)
    # On sparse rows a model is so hesitant that it expects the labels' own shares of every row.
    hesitancy = (1 - dominance) * sparse.issparse(request.memory.X)
    evenly, sharpness = (labels ** (-hesitancy / 2)).astype(np.float32), 1 + 2 * hesitancy

    def appraise(rows: Rows) -> tuple[Floats, Rows, Floats]:
        probabilities = predict(rows)
        likely = _likeliest(as_shares(probabilities * evenly), sharpness)
        return scorer(rows, as_shares(probabilities * shifts)), *likely

    return partial(_doubt, appraise, labels, noise)


def class_noise(training: TrainingSet) -> Floats:
    """For each class, from 0 if it stands apart to 1 if other labels say little about it.

    That is judged by leaving out one label at a time.
    """
    space = training.memory.damped_space()
    places = sample_rows(len(training.rows), MOST_LABELS, training.seed)
    rows = training.rows[places]
    is_member = training.classes[places, np.newaxis] == np.arange(training.classes.max() + 1)
    left_out = left_out_predictions(space, rows, is_member.astype(np.float32), sharpness=2)

    # The skill is twice the area under the ROC curve, less one: 0 for a guess, 1 for no mistake.
    members = is_member.sum(axis=0)
    wins = (rankdata(left_out, axis=0) * is_member).sum(axis=0) - members * (members + 1) / 2
    skill = 2 * wins / (members * (len(rows) - members)).clip(min=1) - 1
    # Leaving out a class's only label shows nothing, and neither does a sample of one class.
    evidence = (np.minimum(members, len(rows) - members) - 1).clip(min=0)
    skill = (evidence * skill + BENEFIT_OF_DOUBT) / (evidence + BENEFIT_OF_DOUBT)
    return np.asarray(np.interp(skill, [NOISY_SKILL, CLEAR_SKILL], [1, 0]))


def _likeliest(odds: Floats, sharpness: float = 1) -> tuple[Rows, Floats]:
    classes = smallest(-odds, LIKELY_CLASSES)
    return classes, as_shares(np.take_along_axis(odds, classes, axis=1) ** sharpness)


def _doubt(appraise: Appraise, labels: Rows, noise: Floats | float, rows: Rows) -> ModelDoubt:
    parts = on_all_cores(appraise, (rows[block] for block in row_blocks(len(rows))))
    uncertainty, classes, likelihoods = map(np.concatenate, zip(*parts, strict=True))
    clarity = np.ones(len(labels)) - noise
    return ModelDoubt(uncertainty, classes, likelihoods, counts=labels + 1.0, clarity=clarity)


def _shortfall(probabilities: Floats) -> Floats:
    """For each class, how many times more often the model expects it than predicts it."""
    predicted = np.bincount(probabilities.argmax(axis=1), minlength=probabilities.shape[1])
    expected = probabilities.sum(axis=0)
    return np.asarray((expected + SHORTFALL_SMOOTHING) / (predicted + SHORTFALL_SMOOTHING))


def _without_classes(uncertainty: Floats) -> ModelDoubt:
    one_class = np.zeros((len(uncertainty), 1), np.intp)
    return ModelDoubt(uncertainty, one_class, np.ones(one_class.shape), np.ones(1), np.zeros(1))

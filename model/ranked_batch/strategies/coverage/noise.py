"""How far each class's labels look like noise, judged by leaving out one label at a time."""

import numpy as np
from scipy.stats import rankdata

from ranked_batch.arrays import Floats, sample_rows
from ranked_batch.estimators.base import TrainingSet
from ranked_batch.estimators.kernel_ridge import left_out_predictions

# These were chosen on the sets of benchmarks/savings.
MOST_LABELS = 400  # The labels that noise is judged from.
BENEFIT_OF_DOUBT = 2  # In labels. A class is taken to stand apart until it shows otherwise.
NOISY_SKILL, CLEAR_SKILL = 0.35, 0.9  # From all noise to none; `class_noise` defines the skill.


def class_noise(training: TrainingSet) -> Floats:
    """For each class, from 0 if it stands apart to 1 if other labels say little about it."""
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

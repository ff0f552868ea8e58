"""Expected error reduction: refit with each likely label and see (Cardoso 2012, 2.2.3).

That costs a fit for each row and label, so only a shortlist is tried. It scores from 0.5 to 1,
and the other rows follow it, the least confident first.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from ranked_batch.arrays import Floats, smallest
from ranked_batch.uncertainties.base import Evidence, Measure, Scorer
from ranked_batch.uncertainties.confidence import entropy, least_confident

SHORTLIST = 30  # The rows that are tried. Set by judgement with the next, for 90 refits at most.
LIKELY_CLASSES = 3  # The labels that are tried for each.


def _reduction(loss: Measure, evidence: Evidence) -> Scorer:
    training, sample = evidence.training, evidence.pool_sample()
    if training.is_multi_label:
        raise ValueError(
            "the scores 'expected-error' and 'expected-log-loss' cannot rank multi-label answers, "
            "as they refit the model for each possible answer; choose another, such as 'margin'"
        )

    def loss_with(row: int, label: int) -> float:
        rows, classes = np.append(training.rows, row), np.append(training.classes, label)
        refitted = evidence.estimator(replace(training, rows=rows, classes=classes))
        return float(loss(refitted(sample)).mean())

    def risk(row: int, probabilities: Floats) -> float:
        likely = [each for each in smallest(-probabilities, LIKELY_CLASSES) if probabilities[each]]
        losses = [loss_with(row, label) for label in likely]
        return float(np.average(losses, weights=probabilities[likely]))

    in_sample = evidence.predict(sample)
    places = smallest(-least_confident(in_sample), SHORTLIST)
    risks = np.array([risk(sample[place], in_sample[place]) for place in places])
    tried = np.zeros(len(training.memory))
    tried[sample[places]] = 1 - (risks - risks.min()) / (2 * np.ptp(risks) or 1)
    return lambda rows, probabilities: np.maximum(tried[rows], least_confident(probabilities) / 2)


expected_error = partial(_reduction, least_confident)  # Equation 2.9.
expected_log_loss = partial(_reduction, entropy)  # Equation 2.10.

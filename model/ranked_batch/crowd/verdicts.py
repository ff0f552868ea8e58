"""From the evidence on each task to its class and a calibrated confidence."""

from typing import Any

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.crowd.ballots import UNKNOWN, Ballots
from ranked_batch.crowd.inference import USUAL_SKILL, Inference, probabilities
from ranked_batch.crowd.questions import Verdicts

# People tend to err on the same tasks, so n votes count as n / (1 + correlation * (n - 1)).
USUAL_CORRELATION = 0.3
CORRELATIONS = np.linspace(0, 1.5, 16)
CORRELATION_SPREAD = 0.25
# A worker is trusted until this many other workers' votes show less than the usual skill.
CHECKS_THAT_END_TRUST = 20


def decide(ballots: Ballots, inference: Inference) -> Verdicts:
    each = np.arange(len(ballots.truth))
    known = np.flatnonzero(ballots.truth != UNKNOWN)
    chances = _chances(ballots, inference, each, _correlation(ballots, inference, known))
    ballots.with_truth(chances)

    # Neither the model nor a class's rarity may overturn what trusted people all agree on.
    is_allowed = np.ones(chances.shape, bool)
    is_allowed[ballots.tasks[_is_trusted(ballots, inference)[ballots.workers]]] = False
    is_allowed[ballots.tasks, ballots.classes] = True
    labels = np.where(is_allowed, inference.log_odds, -np.inf).argmax(axis=1)
    labels[known] = ballots.truth[known]
    confidences = chances[each, labels]
    chances[each, labels] = -1
    rivals = chances.argmax(axis=1)
    doubts = 1 - ballots.with_truth(probabilities(inference.log_odds))[each, labels]
    return Verdicts(labels, confidences, rivals, chances[each, rivals].clip(min=0), doubts)


def _is_trusted(ballots: Ballots, inference: Inference) -> Any:
    by_peers = ballots.is_checked & (ballots.truth[ballots.tasks] == UNKNOWN)
    checks = np.bincount(ballots.workers, by_peers, ballots.worker_count)
    return (checks < CHECKS_THAT_END_TRUST) | (inference.skills >= USUAL_SKILL)


def _chances(ballots: Ballots, inference: Inference, tasks: Rows, correlation: float) -> Floats:
    repeats = (ballots.votes_by_task[tasks, np.newaxis] - 1).clip(min=0).astype(np.float32)
    return probabilities(inference.log_odds[tasks] / (1 + np.float32(correlation) * repeats))


def _correlation(ballots: Ballots, inference: Inference, known: Rows) -> float:
    """Votes cannot show how often they are all wrong together, but the truth can."""
    checks = np.bincount(ballots.tasks, ballots.is_checked, len(ballots.truth))
    known = known[(ballots.task_copies[known] == 1) & (checks[known] > 0)]

    def fit(correlation: float) -> float:
        chances = _chances(ballots, inference, known, correlation)
        right = chances[np.arange(len(known)), ballots.truth[known]]
        prior = ((correlation - USUAL_CORRELATION) / CORRELATION_SPREAD) ** 2 / 2
        return float(np.log(right + 1e-4).sum() - prior)

    return float(max(CORRELATIONS, key=fit))

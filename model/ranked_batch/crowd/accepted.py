"""Votes that only accept a label that their worker was shown.

People who are shown the same label agree whether or not they look. So such votes say nothing about
workers or agreement, and however many there are, they make a label no surer than one vote does.
"""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Any

import numpy as np

from ranked_batch.crowd.annotators import Annotator
from ranked_batch.crowd.question import USUAL_SKILL, Verdicts
from ranked_batch.crowd.result import Consensus, Doubtful
from ranked_batch.crowd.votes import UNKNOWN, Votes

# Against a correction, two acceptances weigh as much as one usual vote.
ACCEPTANCE_ODDS = (USUAL_SKILL / (1 - USUAL_SKILL)) ** 0.5
MOST_ODDS = 1e6  # Keeps the odds of a certain label finite.


class ConsensusWithAccepted(Consensus):
    """A consensus in which accepted labels count, but only the `own` votes describe workers."""

    def __init__(self, votes: Votes, is_accepted: Any, own: Consensus) -> None:
        accepted: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for vote in np.flatnonzero(is_accepted & (votes.truth[votes.tasks] == UNKNOWN)):
            accepted[votes.tasks[vote]][votes.answers[vote]] += 1
        verdicts = dict(zip(own.labels, zip(*own.verdicts, strict=True), strict=True))
        for task, answers in accepted.items():
            name, (answer, times) = votes.task_names[task], answers.most_common(1)[0]
            verdicts[name] = _weighed(verdicts.get(name), votes.answer_names[answer], times)
        in_order = map(verdicts.get, votes.task_names)
        labels, confidences, rivals, *chances = zip(*in_order, strict=True)
        arrays = map(np.array, chances)
        super().__init__(votes, Verdicts(labels, np.array(confidences), rivals, *arrays))
        self._own = own

    @cached_property
    def annotators(self) -> dict[Any, Annotator]:
        """Each worker's record from their own votes, with a count of all their votes."""
        unknown, own = Annotator(0, 0, None, None, False, []), self._own.annotators
        counts = np.bincount(self.votes.workers).tolist()
        return {
            name: own.get(name, unknown)._replace(votes=count)
            for name, count in zip(self.votes.worker_names, counts, strict=True)
        }

    @cached_property
    def agreement(self) -> float | None:
        """Krippendorff's alpha, without the votes that only accept."""
        return self._own.agreement

    @cached_property
    def likely_wrong(self) -> list[Doubtful]:
        """The tasks that the own votes make suspect, unless an accepted label disputes them."""
        disputed = {each.task for each in self.disputed}
        return [each for each in self._own.likely_wrong if each.task not in disputed]

    @cached_property
    def opinions(self) -> dict[Any, dict[Any, float]]:
        """The probabilities of the model that was learnt from the own votes."""
        return self._own.opinions


def _weighed(verdict: Any, accepted: Any, times: int) -> Any:
    """A row of `Verdicts`, from that of the task's other votes if it has any."""
    if verdict is None:
        return accepted, USUAL_SKILL, accepted, 0.0, 1 - USUAL_SKILL
    label, confidence = verdict[:2]
    if label == accepted:
        return verdict
    odds = min(confidence / max(1 - confidence, 1 / MOST_ODDS), MOST_ODDS) / ACCEPTANCE_ODDS**times
    share = odds / (1 + odds)
    if round(share, 3) >= 0.5:
        return label, share, accepted, 1 - share, 1 - share
    return accepted, min(1 - share, USUAL_SKILL), label, share, share

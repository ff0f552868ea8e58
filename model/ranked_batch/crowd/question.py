"""What the consensus asks of each kind of question: single choices, and sets of classes."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ranked_batch.arrays import Floats, Rows

USUAL_SKILL = 0.9  # What is assumed of a worker until their votes are checked,
SKILL_PRIOR = 4  # and how many votes that weighs. Chosen on the crowds of benchmarks/crowd.py.
LEAST_PROBABILITY = 1e-4  # No opinion is surer than this.


def blend(count: Any, total: Any, prior: Floats | float, weight: float) -> Floats:
    """The rate count / total, drawn towards a prior rate that weighs as much as `weight` trials."""
    return np.asarray((count + weight * prior) / (total + weight))


class Verdicts(NamedTuple):
    """For each task: its label, and the likeliest other one, which nobody need have voted for."""

    labels: Any
    confidences: Floats
    rivals: Any
    rival_chances: Floats
    # The label's chance of being wrong if votes were independent: what more votes can mend.
    doubts: Floats


class Grades(NamedTuple):
    """What the votes show of their workers. Each array has an entry for each vote."""

    is_counted: Any  # Whether its worker is judged by it.
    right: Floats  # The chance that it is right.
    luck: Floats  # The chance that its answer would be right on any other task.


class VotedQuestion(Protocol):
    """Votes on one question, and what has been inferred from them so far.

    A "table" has a row for each task and a column for each class. "Scores" are a model's table of
    log odds, apart from the classes' shares, so they are 0 where it has nothing to say.
    `care` asks what would follow if workers were more careful than inferred, or less: at 0.3 that
    part of their mistakes is gone, and at -0.3 that part of their votes is careless.
    """

    def table(self) -> Floats:
        """Each class's chance on each task."""

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        """Turn a model's probabilities (NaN if not given) into scores, given the class shares."""

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        """Turn scores back into probabilities."""

    def fit(self, tasks: Rows, scores: Floats, care: float) -> Callable[[float], float]:
        """The log likelihood of these tasks' votes, as a function of the scores' scale."""

    def with_model(self, scores: Floats) -> VotedQuestion:
        """The same question, inferred again with the model's scores as further evidence."""

    def verdicts(self) -> Verdicts:
        """Each task's label, which holds nothing that no voter gave, and all that each gave."""

    def doubts(self, scores: Floats, care: float) -> Floats:
        """For each task whose votes agree, the chance that they are wrong."""

    def grades(self) -> Grades:
        """The evidence on each worker's accuracy."""

    def guessers(self) -> Any:
        """For each worker, whether they are surely far worse than a good one, class by class.

        None if a vote has no parts to be judged by.
        """
        return None

"""Each task's class, by Dawid and Skene's EM with priors that make a few votes enough.

A worker knows the answer with a probability, their skill, and otherwise guesses by a habit of their
own (as in Hovy et al.'s MACE). That is the prior of their confusion matrix, which takes over only
as far as their votes bear it out. Skills and habits in turn start from the crowd's.
"""

from typing import Any, NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, Rows, as_shares, row_dots, sample_rows, tally
from ranked_batch.crowd.question import SKILL_PRIOR, USUAL_SKILL, blend
from ranked_batch.crowd.votes import UNKNOWN, Votes

# These were chosen on the music and dog crowds, and on simulated ones with one-sided workers and
# with rare classes. First the weights of priors, in votes.
HABIT_PRIOR = 2  # Light, as many workers lean to one class from their first votes.
CROWD_HABIT_PRIOR = 30  # Draws the crowd's guesses towards the classes' shares of all votes.
CONFUSION_PRIORS = (1, 3, 9, 27, 81)  # The weights to choose from, for a worker's confusions.
# The classes' shares start from those of the votes, with the weight of so many tasks. Few votes a
# task hardly tell a common class from a common guess, and EM would drift from one to the other.
SHARES_PRIOR = 50
BALANCE_PRIOR = 10  # How strongly nearly even shares are evened further.
UNEVEN = 0.15  # The variance of log shares from which classes are not taken to be meant as even.
# In the crowd's usual skill, no worker weighs more than so many votes: the busiest often guess.
MOST_SAY = 20
WEAKER_PRIOR_COST = 2  # In log likelihood, for each step down.
MOST_STEPS = 30  # Of EM.
STEPS_THAT_CHOOSE_THE_PRIOR = (2, 5)  # When the confusions' prior is chosen,
VOTES_THAT_CHOOSE_THE_PRIOR = 10_000  # and from how large a sample.
TOLERANCE = 1e-3  # The mean change in a task's chances at which EM stops.


class ClassInference(NamedTuple):
    """What EM has learnt from votes on one class: each class's chance, and how workers vote."""

    log_odds: Floats  # Tasks by classes, from all but the truth, if votes were independent.
    class_shares: Floats
    chances: Floats  # Tasks by classes, with the truth.
    people: WorkerModel
    is_counted: Any  # For each vote, whether its worker is judged by it.


def infer(
    votes: Votes, is_counted: Any, scores: Floats | float = 0.0, given_shares: Floats | None = None
) -> ClassInference:
    """Learn the workers and the classes in turn, from the counted votes and a model's `scores`."""
    people = WorkerModel(votes, is_counted)
    length = len(votes.truth)
    by_task = tally(votes.tasks, people.answers, (length, len(people.answer_classes)))
    chances = tally(votes.tasks, votes.answers, (length, len(votes.class_names))).toarray()
    chances = with_truth(votes, as_shares(chances + np.float32(1e-6)))
    as_voted = SHARES_PRIOR * _column_sums(chances) / length
    shares = as_voted / SHARES_PRIOR if given_shares is None else given_shares
    for step in range(MOST_STEPS):
        people.learn(chances)
        if step in STEPS_THAT_CHOOSE_THE_PRIOR:
            people.choose_prior(chances)
        if given_shares is None:
            shares = _class_shares(_column_sums(chances) + as_voted)
        log_odds = by_task @ np.log(people.likelihoods()) + np.log(shares) + scores
        before, chances = chances, with_truth(votes, probabilities(log_odds))
        may_stop = step >= STEPS_THAT_CHOOSE_THE_PRIOR[-1]
        if may_stop and np.abs(chances - before).sum() < TOLERANCE * length:
            break
    return ClassInference(log_odds, shares, chances, people, is_counted)


def with_truth(votes: Votes, chances: Floats) -> Floats:
    """Overwrites the chances of the tasks whose class is certain."""
    known = np.flatnonzero(votes.truth != UNKNOWN)
    chances[known] = votes.truth[known, np.newaxis] == np.arange(chances.shape[1])
    return chances


def probabilities(log_odds: Floats) -> Floats:
    """Turn each row of log odds into probabilities that add up to 1."""
    # NumPy reduces along a short last axis slowly, so this works on the transpose.
    odds = np.array(log_odds.T, np.float32, order="C")
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=0)
    return np.ascontiguousarray(odds.T)


def _column_sums(values: Floats) -> Floats:
    return np.asarray(np.ones(len(values), values.dtype) @ values)


def _class_shares(counts: Floats) -> Floats:
    """Nearly even shares of many classes are evened further, or one would swallow its like."""
    counts = counts + 1
    spread = np.log(counts).var()
    evenness = np.maximum(0, 1 - spread / UNEVEN) / (spread + 1e-3)
    counts += BALANCE_PRIOR * max(0, 1 - 2 / len(counts)) * evenness
    return np.asarray(counts / counts.sum())


class WorkerModel:
    """How each worker votes. An "answer" here is a worker and a class that they have voted for."""

    def __init__(self, votes: Votes, is_counted: Any) -> None:
        self._votes, self._class_count = votes, len(votes.class_names)
        worker_count = len(votes.worker_names)
        codes = votes.workers * self._class_count + votes.answers
        is_given = np.bincount(codes) > 0
        codes, self.answers = np.flatnonzero(is_given), (is_given.cumsum() - 1)[codes]
        self._workers, self.answer_classes = np.divmod(codes, self._class_count)
        self._each = np.arange(len(codes))
        self._by_answer = tally(
            self.answers, votes.tasks, (len(codes), len(votes.truth)), is_counted
        )
        self._by_worker = tally(self._workers, self._each, (worker_count, len(codes)))
        self._given = np.bincount(self.answers, is_counted)
        self._popularity = self._by_class(np.bincount(self.answers))
        self._popularity /= self._popularity.sum()
        self._prior: float = np.median(CONFUSION_PRIORS).item()
        self.skills: Floats = np.full(worker_count, 0.5)
        self.habits: Floats = self._popularity[self.answer_classes]

    def learn(self, chances: Floats) -> None:
        """Estimate skills, habits and confusions from each task's chance of each class."""
        self._counts = self._by_answer @ chances  # For each answer and true class.
        self._totals = (self._by_worker @ self._counts)[self._workers]
        right = self._counts[self._each, self.answer_classes]
        votes = self._by_worker @ self._given
        say = MOST_SAY / (MOST_SAY + votes)
        for _ in range(3):
            skills = self.skills[self._workers]
            knew = right * skills / (skills + (1 - skills) * self.habits)
            guessed = (self._given - knew).clip(min=0)
            known = self._by_worker @ knew
            usual_skill = blend(say @ known, say @ votes, USUAL_SKILL, SKILL_PRIOR)
            self.skills = blend(known, votes, usual_skill, SKILL_PRIOR)
            usual = blend(
                self._by_class(guessed), guessed.sum(), self._popularity, CROWD_HABIT_PRIOR
            )
            guesses = (self._by_worker @ guessed)[self._workers]
            self.habits = blend(guessed, guesses, usual[self.answer_classes], HABIT_PRIOR)

    def likelihoods(self) -> Floats:
        """For each answer and true class, the chance that the worker gives that answer."""
        return blend(self._counts, self._totals, self._expected(self._each), self._prior)

    def choose_prior(self, chances: Floats) -> None:
        """Give the confusions' prior the weight with which other votes predict each vote best."""
        checked = np.flatnonzero(self._votes.is_checked)
        votes = checked[sample_rows(len(checked), VOTES_THAT_CHOOSE_THE_PRIOR, seed=0)]
        answers, own = self.answers[votes], chances[self._votes.tasks[votes]]
        others = as_shares(own / self.likelihoods()[answers])
        counts, totals = (
            (sums[answers] - own).clip(min=0) for sums in (self._counts, self._totals)
        )
        expected = self._expected(answers)
        fits = [
            np.log(row_dots(others, blend(counts, totals, expected, prior))).sum()
            for prior in CONFUSION_PRIORS
        ]
        self._prior = CONFUSION_PRIORS[np.argmax(fits + WEAKER_PRIOR_COST * np.arange(len(fits)))]

    def _expected(self, answers: Rows) -> Floats:
        skills = self.skills[self._workers[answers]]
        guess = ((1 - skills) * self.habits[answers]).astype(np.float32)
        expected = np.repeat(guess[:, np.newaxis], self._class_count, axis=1)
        expected[np.arange(len(answers)), self.answer_classes[answers]] += skills
        return expected

    def _by_class(self, values: Any) -> Any:
        return np.bincount(self.answer_classes, values, minlength=self._class_count)

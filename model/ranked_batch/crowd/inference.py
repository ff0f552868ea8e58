"""Each task's class, by Dawid and Skene's EM with priors that make a few votes enough.

A worker knows the answer with a probability, their skill, and otherwise guesses by a habit of their
own (as in Hovy et al.'s MACE). That is the prior of their confusion matrix, which takes over only
as far as their votes bear it out. Skills and habits in turn start from the crowd's.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ranked_batch.arrays import Floats, Rows, as_shares, row_dots, sample_rows
from ranked_batch.crowd.ballots import Ballots, tally

USUAL_SKILL = 0.9
# The weights of priors, in votes.
SKILL_PRIOR = 4
HABIT_PRIOR = 10
CONFUSION_PRIORS = (1, 3, 9, 27, 81)
CLASS_PRIOR = 5
BALANCE_PRIOR = 10
WEAKER_PRIOR_COST = 2  # In log likelihood, for each step down.
MOST_STEPS = 30
STEPS_THAT_CHOOSE_THE_PRIOR = (2, 5)
VOTES_THAT_CHOOSE_THE_PRIOR = 10_000
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Inference:
    log_odds: Floats  # Tasks by classes, from all but the truth, if votes were independent.
    votes_log_odds: Floats  # The part of that which is owed to the votes.
    class_shares: Floats
    skills: Floats  # For each worker.
    chances: Floats  # Tasks by classes, with the truth.
    likelihoods: Floats  # Answers by true classes; see `_People`.
    # For each vote:
    answers: Rows  # its row of `likelihoods`,
    habits: Floats  # the chance that its worker would guess its class,
    weights: Floats  # and how far it counts in judging its worker.

    def others_opinion(self, ballots: Ballots) -> Floats:
        """For each vote, the chance that its class is right, by all else on its task."""
        without_own = self.chances[ballots.tasks] / self.likelihoods[self.answers]
        return without_own[np.arange(len(without_own)), ballots.classes] / _row_sums(without_own)


def infer(ballots: Ballots) -> Inference:
    return _infer(ballots, ballots.copies * ballots.is_checked, 0.0, None)


def infer_with_model(ballots: Ballots, opinions: Floats, without: Inference) -> Inference:
    """`opinions` are log odds for each task and class, apart from the classes' shares.

    If doubted votes are the ones that get checked, they alone make the crowd look worse than it is,
    and the model can vouch for the rest. But it cannot tell a careless crowd from hard tasks.
    """
    shares = without.class_shares  # The opinions were calibrated to these.
    if ballots.is_checked.any() and not ballots.is_checked.all():
        found = _infer(ballots, ballots.copies, opinions, shares)
        if (found.skills - without.skills)[ballots.workers].sum() > 0:
            return found
    return _infer(ballots, without.weights, opinions, shares)


def _infer(
    ballots: Ballots, weights: Floats, opinions: Floats | float, given_shares: Floats | None
) -> Inference:
    people = _People(ballots, weights)
    unvoted = ballots.leanings + opinions
    length = len(ballots.truth)
    by_task = tally(ballots.tasks, people.answers, (length, len(people.answer_classes)))
    chances = tally(ballots.tasks, ballots.classes, (length, ballots.class_count)).toarray()
    chances = ballots.with_truth(as_shares(chances + np.float32(1e-6)))
    for step in range(MOST_STEPS):
        people.learn(chances)
        if step in STEPS_THAT_CHOOSE_THE_PRIOR:
            people.choose_prior(chances)
        likelihoods = people.likelihoods()
        shares = (
            _class_shares(ballots.task_copies @ chances) if given_shares is None else given_shares
        )
        votes_log_odds = by_task @ np.log(likelihoods)
        log_odds = votes_log_odds + np.log(shares) + unvoted
        before, chances = chances, ballots.with_truth(probabilities(log_odds))
        may_stop = step >= STEPS_THAT_CHOOSE_THE_PRIOR[-1]
        if may_stop and np.abs(chances - before).sum() < TOLERANCE * length:
            break
    return Inference(
        log_odds=log_odds,
        votes_log_odds=votes_log_odds,
        class_shares=shares,
        skills=people.skills,
        chances=chances,
        likelihoods=likelihoods,
        answers=people.answers,
        habits=people.habits[people.answers],
        weights=people.weights,
    )


def probabilities(log_odds: Floats) -> Floats:
    # NumPy reduces along a short last axis slowly, so this works on the transpose.
    odds = np.array(log_odds.T, np.float32, order="C")
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=0)
    return np.ascontiguousarray(odds.T)


def _row_sums(values: Floats) -> Floats:
    return values @ np.ones(values.shape[1], values.dtype)


def _class_shares(counts: Floats) -> Floats:
    """Nearly even shares of many classes are evened further, or one would swallow its like."""
    counts = counts + CLASS_PRIOR
    counts += BALANCE_PRIOR * max(0, 1 - 2 / len(counts)) / (np.log(counts).var() + 1e-3)
    return np.asarray(counts / counts.sum())


class _People:
    """The workers' model. An "answer" is a worker and a class that they have voted for."""

    def __init__(self, ballots: Ballots, weights: Floats) -> None:
        self._ballots, self.weights = ballots, weights
        codes = ballots.workers * ballots.class_count + ballots.classes
        is_given = np.bincount(codes) > 0
        codes, self.answers = np.flatnonzero(is_given), (is_given.cumsum() - 1)[codes]
        self._workers, self.answer_classes = np.divmod(codes, ballots.class_count)
        self._each = np.arange(len(codes))
        self._by_answer = tally(
            self.answers, ballots.tasks, (len(codes), len(ballots.truth)), weights
        )
        self._by_worker = tally(self._workers, self._each, (ballots.worker_count, len(codes)))
        self._given = np.bincount(self.answers, weights)
        self._popularity = self._by_class(np.bincount(self.answers, ballots.copies + 1e-3))
        self._popularity /= self._popularity.sum()
        self._prior: float = np.median(CONFUSION_PRIORS).item()
        self.skills: Floats = np.full(ballots.worker_count, 0.5)
        self.habits: Floats = self._popularity[self.answer_classes]

    def learn(self, chances: Floats) -> None:
        self._counts = self._by_answer @ chances  # For each answer and true class.
        self._totals = (self._by_worker @ self._counts)[self._workers]
        right = self._counts[self._each, self.answer_classes]
        votes = self._by_worker @ self._given
        for _ in range(3):
            skills = self.skills[self._workers]
            knew = right * skills / (skills + (1 - skills) * self.habits)
            guessed = (self._given - knew).clip(min=0)
            usual_skill = _blend(knew.sum(), votes.sum(), USUAL_SKILL, SKILL_PRIOR)
            self.skills = _blend(self._by_worker @ knew, votes, usual_skill, SKILL_PRIOR)
            usual = _blend(self._by_class(guessed), guessed.sum(), self._popularity, HABIT_PRIOR)
            guesses = (self._by_worker @ guessed)[self._workers]
            self.habits = _blend(guessed, guesses, usual[self.answer_classes], HABIT_PRIOR)

    def likelihoods(self) -> Floats:
        """For each answer and true class, the chance that the worker gives that answer."""
        return _blend(self._counts, self._totals, self._expected(self._each), self._prior)

    def choose_prior(self, chances: Floats) -> None:
        """Take the weight with which the other votes predict each vote best."""
        checked = np.flatnonzero(self._ballots.is_checked & (self.weights == 1))
        votes = checked[sample_rows(len(checked), VOTES_THAT_CHOOSE_THE_PRIOR, seed=0)]
        answers, own = self.answers[votes], chances[self._ballots.tasks[votes]]
        others = as_shares(own / self.likelihoods()[answers])
        counts, totals = (
            (sums[answers] - own).clip(min=0) for sums in (self._counts, self._totals)
        )
        expected = self._expected(answers)
        fits = [
            np.log(row_dots(others, _blend(counts, totals, expected, prior))).sum()
            for prior in CONFUSION_PRIORS
        ]
        self._prior = CONFUSION_PRIORS[np.argmax(fits + WEAKER_PRIOR_COST * np.arange(len(fits)))]

    def _expected(self, answers: Rows) -> Floats:
        skills = self.skills[self._workers[answers]]
        guess = ((1 - skills) * self.habits[answers]).astype(np.float32)
        expected = np.repeat(guess[:, np.newaxis], self._ballots.class_count, axis=1)
        expected[np.arange(len(answers)), self.answer_classes[answers]] += skills
        return expected

    def _by_class(self, values: Any) -> Any:
        return np.bincount(self.answer_classes, values, minlength=self._ballots.class_count)


def _blend(count: Floats, total: Floats, prior: Floats | float, weight: float) -> Floats:
    """count / total, after `weight` more trials at the prior's rate."""
    return np.asarray((count + weight * prior) / (total + weight))

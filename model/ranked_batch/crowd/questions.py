"""Turns votes into single-choice ballots, and the verdicts on those back into labels."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.special import expit, logit

from ranked_batch.arrays import Floats, as_shares
from ranked_batch.crowd.ballots import UNKNOWN, Ballots
from ranked_batch.crowd.inference import probabilities
from ranked_batch.crowd.votes import Votes

LEAST_PROBABILITY = 1e-4


class Verdicts(NamedTuple):
    """For each task of the ballots, or of the votes: its label, and the likeliest other one."""

    labels: Any
    confidences: Floats
    rivals: Any
    rival_chances: Floats
    # The label's chance of being wrong if votes were independent: what more votes can mend.
    doubts: Floats


class Question(Protocol):
    """A "table" has a row for each task of the votes, and a column for each class."""

    ballots: Ballots

    def table(self, chances: Floats) -> Floats:
        """From the chances of the ballots' tasks."""

    def log_odds(self, scores: Floats) -> Floats:
        """For the ballots' tasks, from a table of scores that are 0 where they say nothing."""

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        """From a table of probabilities, NaN where not given, and each class's share of tasks."""

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        """The inverse of `as_scores`."""

    def modest(self, scores: Floats, examples: Floats) -> Floats:
        """A model that has seen few `examples` of a class cannot rule that class out."""

    def named(self, verdicts: Verdicts) -> Verdicts:
        """For the tasks of the votes, with lists of the caller's labels."""


class SingleChoice:
    def __init__(self, votes: Votes) -> None:
        self._names = votes.class_names
        self.ballots = Ballots(
            votes.tasks,
            votes.workers,
            votes.answers,
            votes.truth,
            votes.is_checked,
            len(votes.worker_names),
            len(self._names),
            copies=np.ones(len(votes.tasks)),
            task_copies=np.ones(len(votes.truth), np.float32),
        )

    def table(self, chances: Floats) -> Floats:
        return chances

    def log_odds(self, scores: Floats) -> Floats:
        return scores

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        is_left_out = np.isnan(table)
        left = (1 - np.nansum(table, axis=1, keepdims=True)).clip(min=0)
        table = np.where(is_left_out, left * as_shares(is_left_out * shares + 1e-12), table)
        return np.asarray(np.log(table / shares + LEAST_PROBABILITY))

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        return probabilities(scores + np.log(shares))

    def modest(self, scores: Floats, examples: Floats) -> Floats:
        best = scores.max(axis=1, keepdims=True)
        return np.asarray(np.maximum(scores, best - _most_against(examples)))

    def named(self, verdicts: Verdicts) -> Verdicts:
        names = np.fromiter(self._names, object, len(self._names))
        return verdicts._replace(
            labels=names[verdicts.labels].tolist(), rivals=names[verdicts.rivals].tolist()
        )


class MultipleChoice:
    """A yes or no for each task and class, with each worker's skill shared by all classes.

    Most of those are an undisputed no. One last task stands for them all, so the work follows the
    number of ticks and not that of classes.
    """

    def __init__(self, votes: Votes) -> None:
        self._names = votes.class_names
        self._shape = length, classes = votes.tallies.shape
        known = np.flatnonzero(votes.truth != UNKNOWN)
        true_rows, true_columns = votes.ticks[votes.truth[known]].nonzero()
        true_cells = known[true_rows].astype(np.intp) * classes + true_columns
        rows, columns = votes.tallies.nonzero()
        cells = np.union1d(rows.astype(np.intp) * classes + columns, true_cells)
        self._rows, self._columns = np.divmod(cells, classes)
        truth = np.where(votes.truth[self._rows] == UNKNOWN, UNKNOWN, np.isin(cells, true_cells))

        # Each vote says yes or no to each cell of its task.
        sizes = np.bincount(self._rows, minlength=length)
        asked = sizes[votes.tasks]
        origins = np.repeat(np.arange(len(asked)), asked)
        firsts = (sizes.cumsum() - sizes)[votes.tasks]
        tasks = np.arange(len(origins)) + (firsts - (asked.cumsum() - asked))[origins]
        ticked = np.ravel_multi_index(votes.ticks.nonzero(), votes.ticks.shape)
        says_yes = np.isin(votes.answers[origins] * classes + self._columns[tasks], ticked)
        workers = np.arange(len(votes.worker_names))
        undisputed = np.bincount(votes.workers, (classes - asked) * votes.is_checked, len(workers))
        shares = (votes.tallies.sum(axis=0) + 1) / (len(votes.tasks) + 2)
        leanings = np.append(logit(shares[self._columns]) - logit(shares.mean()), 0)
        self.ballots = Ballots(
            np.append(tasks, np.full(len(workers), len(cells))),
            np.append(votes.workers[origins], workers),
            np.append(says_yes, np.zeros(len(workers))).astype(np.intp),
            np.append(truth, 0),
            np.append(votes.is_checked[origins], np.ones(len(workers), bool)),
            len(workers),
            class_count=2,
            copies=np.append(np.ones(len(tasks)), undisputed),
            task_copies=np.append(np.ones(len(cells)), length * classes - len(cells)),
            leanings=_for_yes(leanings),
        )

    def table(self, chances: Floats) -> Floats:
        table = np.zeros(self._shape, np.float32)
        table[self._rows, self._columns] = chances[:-1, 1]
        return table

    def log_odds(self, scores: Floats) -> Floats:
        # The last task gets the score of a typical no.
        return _for_yes(np.append(scores[self._rows, self._columns], np.median(scores)))

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        table = table.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        return np.asarray(np.nan_to_num(logit(table) - logit(shares)))

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        return np.asarray(expit(scores + logit(shares)))

    def modest(self, scores: Floats, examples: Floats) -> Floats:
        return np.maximum(scores, -_most_against(examples))

    def named(self, verdicts: Verdicts) -> Verdicts:
        """A set is right if each yes and no is. Its rival differs in the least sure of them."""
        length, confidences = self._shape[0], verdicts.confidences[:-1].clip(min=1e-9)
        chosen: list[set[Any]] = [set() for _ in range(length)]
        for cell in np.flatnonzero(verdicts.labels[:-1]).tolist():
            chosen[self._rows[cell]].add(self._names[self._columns[cell]])
        labels = [frozenset(names) for names in chosen]
        whole = np.exp(np.bincount(self._rows, np.log(confidences), minlength=length))
        by_doubt = np.lexsort((confidences, self._rows))
        rows, firsts = np.unique(self._rows[by_doubt], return_index=True)
        weakest = by_doubt[firsts]
        rivals, rival_chances = list(labels), np.zeros(length)
        for row, column in zip(rows.tolist(), self._columns[weakest].tolist(), strict=True):
            rivals[row] ^= {self._names[column]}
        rival_chances[rows] = whole[rows] * (1 / confidences[weakest] - 1)
        is_sure = np.log1p(-verdicts.doubts[:-1].clip(max=1 - 1e-6))
        doubts = -np.expm1(np.bincount(self._rows, is_sure, minlength=length))
        return Verdicts(labels, whole, rivals, rival_chances, doubts)


def _most_against(examples: Floats) -> Floats:
    return np.asarray(2 * np.log(examples.clip(min=1)))


def _for_yes(log_odds: Floats) -> Floats:
    return np.column_stack([np.zeros(len(log_odds)), log_odds]).astype(np.float32)

"""Checks the votes that a caller passes, and numbers their tasks, workers and classes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaln

from ranked_batch.arrays import Matrix, Rows, tally
from ranked_batch.crowd.numbering import Column, numbered

UNKNOWN = -1
MOST_PICKED = 0.5  # Truth for a greater share of the votes is no picked list. Set by judgement.
# In a fair sample, workers' accuracies spread as Beta(3, 1): most are good, and a few are not.
USUAL_ACCURACY = (3, 1)  # Set by judgement.
# Where someone went looking for mistakes, every worker seems right on the same share of tasks,
# and that is at most this. It is above the half that `likely_wrong` aims at, to leave a margin.
MOST_RIGHT_IF_PICKED = 0.65
_SEVERAL = (set, frozenset, list, tuple, np.ndarray)


@dataclass(frozen=True)
class Votes:
    """One vote for each task and worker. An "answer" is a distinct label, or set of labels."""

    tasks: Rows
    workers: Rows
    answers: Rows
    origins: Rows  # Each vote's place among those that were passed.
    passed: int  # How many those were, with blanks and votes that a later one replaced.
    truth: Rows  # For each task, its answer if that is certain, or UNKNOWN.
    task_names: list[Any]
    worker_names: list[Any]
    answer_names: list[Any]
    is_multi_label: bool

    def only(self, is_kept: Any) -> Votes:
        """Keep some of the votes, and all the truth."""
        tasks = [self.task_names[number] for number in self.tasks[is_kept].tolist()]
        workers = [self.worker_names[number] for number in self.workers[is_kept].tolist()]
        labels = [self.answer_names[number] for number in self.answers[is_kept].tolist()]
        known = np.flatnonzero(self.truth != UNKNOWN)
        truth = {self.task_names[task]: self.answer_names[self.truth[task]] for task in known}
        return read_votes(tasks, workers, labels, truth)

    @cached_property
    def class_names(self) -> list[Any]:
        """The classes that some answer holds."""
        if not self.is_multi_label:
            return self.answer_names
        # Sorted, as the order of a set of strings differs from one run to the next.
        return sorted(set(chain.from_iterable(self.answer_names)), key=repr)

    @cached_property
    def ticks(self) -> Matrix:
        """A matrix of answers by classes, with 1 where the answer holds the class."""
        answers = self.answer_names if self.is_multi_label else [[n] for n in self.answer_names]
        numbers = {name: number for number, name in enumerate(self.class_names)}
        rows = np.repeat(np.arange(len(answers)), [len(answer) for answer in answers])
        columns = np.array([numbers[name] for answer in answers for name in answer], np.intp)
        return tally(rows, columns, (len(answers), len(numbers)))

    @cached_property
    def by_task(self) -> Rows:
        """How many votes each task has."""
        return np.bincount(self.tasks, minlength=len(self.task_names))

    @cached_property
    def some_answer(self) -> Rows:
        """For each task, the answer of one of its votes; 0 if it has none."""
        answers = np.zeros(len(self.truth), np.intp)
        answers[self.tasks] = self.answers
        return answers

    @cached_property
    def is_split(self) -> NDArray[np.bool_]:
        """For each task, whether its votes differ."""
        differs = self.answers != self.some_answer[self.tasks]
        return np.bincount(self.tasks, differs, len(self.truth)) > 0

    @cached_property
    def is_checked(self) -> NDArray[np.bool_]:
        """For each vote, whether another vote or the truth shows how good its worker is.

        Truth on a disputed task only says which side was right. On undisputed tasks it may be a
        list of corrections and no sample: ten mistakes that someone found say little about the
        other ten thousand votes.
        """
        has_peers = (self.by_task > 1)[self.tasks]
        if (self.truth == UNKNOWN).all():
            return has_peers
        is_settled = ((self.truth != UNKNOWN) & ~self.is_split)[self.tasks]
        is_right = self.answers == self.truth[self.tasks]
        # Votes that agree are one observation between them.
        weights = is_settled / self.by_task[self.tasks]
        right, wrong = (np.bincount(self.workers, weights * x) for x in (is_right, ~is_right))
        is_few = is_settled.sum() < MOST_PICKED * len(self.tasks)
        is_picked = is_few and _looks_picked(right, wrong)
        return np.asarray(has_peers & ~is_settled if is_picked else has_peers | is_settled)

    @property
    def is_partly_checked(self) -> bool:
        """Whether the checked votes may be an unfair sample, which a model can make up for.

        If doubted votes are the ones that get checked, they alone make the crowd look worse than it
        is, and a model can vouch for the rest. But it cannot tell a careless crowd from hard tasks,
        so it is believed only if it makes the crowd look better.
        """
        return bool(self.is_checked.any() and not self.is_checked.all())

    @cached_property
    def tallies(self) -> Matrix:
        """A matrix of tasks by classes: how many of the task's votes hold the class."""
        shape = (len(self.task_names), len(self.answer_names))
        return tally(self.tasks, self.answers, shape) @ self.ticks


def read_votes(
    tasks: Iterable[Any], workers: Iterable[Any], labels: Iterable[Any], truth: Mapping[Any, Any]
) -> Votes:
    """Check and number a caller's votes. Blanks go, and a worker's last vote on a task counts."""
    columns = [_as_column("tasks", tasks), _as_column("workers", workers), _as_labels(labels)]
    if len({len(column) for column in columns}) > 1:
        lengths = ", ".join(str(len(column)) for column in columns)
        raise ValueError(f"tasks, workers and labels must be equally long; got {lengths}")
    given = zip(truth.keys(), _as_labels([label for _, label in truth.items()]), strict=True)
    known = {task: label for task, label in given if not _is_missing(label)}
    answers, answer_names = numbered("labels", columns[2], known.values())
    is_blank = np.array([_is_missing(name) for name in answer_names], bool)
    if is_blank.any():
        is_vote = (~is_blank[answers]).tolist()
        tasks, workers, labels = (
            list(compress(each, is_vote)) if isinstance(each, list) else each[is_vote[: len(each)]]
            for each in columns
        )
        votes = read_votes(tasks, workers, labels, known)
        origins = np.flatnonzero(is_vote)[votes.origins]
        return replace(votes, origins=origins, passed=len(columns[0]))
    are_sets = {isinstance(name, frozenset) for name in answer_names}
    if len(are_sets) > 1:
        single = next(name for name in answer_names if not isinstance(name, frozenset))
        raise ValueError(f"labels must be all sets of classes or all single; got {single!r} too")

    if not any(are_sets):
        # So that a tie does not depend on the order of the votes.
        order = sorted(range(len(answer_names)), key=lambda number: repr(answer_names[number]))
        answers, answer_names = np.argsort(order)[answers], [answer_names[n] for n in order]

    task_numbers, task_names = numbered("tasks", columns[0], known)
    worker_numbers, worker_names = numbered("workers", columns[1])
    _check_named("tasks", task_names)
    _check_named("workers", worker_names)

    count = len(worker_numbers)
    certain = np.full(len(task_names), UNKNOWN)
    certain[task_numbers[count:]] = answers[count:]
    pairs = task_numbers[:count] * len(worker_names) + worker_numbers
    latest = count - 1 - np.unique(pairs[::-1], return_index=True)[1]
    return Votes(
        tasks=task_numbers[latest],
        workers=worker_numbers[latest],
        answers=answers[latest],
        origins=latest,
        passed=count,
        truth=certain,
        task_names=task_names,
        worker_names=worker_names,
        answer_names=answer_names,
        is_multi_label=any(are_sets),
    )


def _looks_picked(right: Any, wrong: Any) -> bool:
    """Whether tasks were more likely picked for being wrong than at random.

    `right` and `wrong` count each worker's votes on them. One bad worker among good ones is what a
    fair sample can show. That all are bad is what picking does.
    """
    good, bad = USUAL_ACCURACY
    if_fair = (betaln(right + good, wrong + bad) - betaln(good, bad)).sum()
    totals = right.sum() + 1, wrong.sum() + 1
    within = betainc(*totals, MOST_RIGHT_IF_PICKED) / MOST_RIGHT_IF_PICKED
    return bool(within > 0 and betaln(*totals) + np.log(within) > if_fair)


def _as_column(name: str, values: Any) -> Column:
    if isinstance(values, str | bytes | Mapping | set) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a sequence with one value a vote; got {values!r:.60}")
    dtype = getattr(values, "dtype", None)
    # A masked array's blanks would be read as the numbers under them.
    if isinstance(dtype, np.dtype) and dtype.kind in "iu" and not np.ma.isMA(values):
        array = np.asarray(values)
        if array.ndim == 1:
            return array
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _as_labels(labels: Any) -> Column:
    if getattr(labels, "ndim", 1) == 2:
        matrix = np.asarray(labels)
        if matrix.shape[1] == 1:
            return _as_labels(matrix[:, 0])
        if not np.isin(matrix, (0, 1)).all():
            raise ValueError("labels as a matrix must hold 0 or 1 for each vote and class")
        labels = [np.flatnonzero(row).tolist() for row in matrix]
    values = _as_column("labels", labels)
    kinds = set(map(type, values)) if isinstance(values, list) else ()
    if not any(issubclass(kind, _SEVERAL) for kind in kinds):
        return values
    return [frozenset(value) if isinstance(value, _SEVERAL) else value for value in values]


def _check_named(what: str, names: list[Any]) -> None:
    may_be_missing = not set(map(type, names)) <= {int, str}
    if may_be_missing and (missing := list(filter(_is_missing, names))):
        raise ValueError(f"{what} must name one for every vote; got {missing[0]!r}")


def _is_missing(value: Any) -> bool:
    # <NA> is pandas's blank, which refuses to be compared.
    return value is None or repr(value) == "<NA>" or bool(value != value)

"""Ranks a project's tasks: the bridge from task ids and answers to arrays."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from label_ranker.features.matrix import Features
from label_ranker.store.tables import Project
from label_ranker.store.tasks import Tasks
from label_ranker.votes import GivenAnswer, majority_labels
from ranked_batch import EstimatorError, Pool, rank


@dataclass(frozen=True)
class Work:
    """What people have done in a project so far."""

    answers: list[GivenAnswer]
    labels: dict[int, str]
    closed: set[int]

    @classmethod
    def read(cls, tasks: Tasks) -> Self:
        answers = tasks.answers()
        return cls(answers, majority_labels(answers), tasks.closed_ids())

    @property
    def skipped(self) -> set[int]:
        return {answer.task_id for answer in self.answers if answer.is_skip}


class Ranker:
    """One project's features, prepared once for many rankings."""

    def __init__(self, project: Project, features: Features, is_complete: bool) -> None:
        self.task_ids = features.task_ids
        self.data_version = project.data_version
        self.is_complete = is_complete
        self.built_at = time.time()
        self._built_for = _identity(project)
        self._arguments = project.options.arguments
        self.note: str | None = None
        self._pool = Pool(features.matrix) if len(self.task_ids) else None
        if self._pool is not None:
            self._pool.prepare(project.options.strategy, similarity=project.options.similarity)

    def suits(self, project: Project) -> bool:
        return self._built_for == _identity(project)

    def is_current(self, project: Project) -> bool:
        return self.is_complete and self.data_version == project.data_version

    def best(
        self,
        work: Work,
        count: int,
        *,
        chosen: Collection[int],
        barred: Collection[int] = (),
        speed: int | None = None,
    ) -> list[int]:
        """The `count` most useful untouched tasks, given that the `chosen` ones come first.

        `barred` tasks are left out too, but others may still be picked to stand for them.
        `speed` is how many labels will come before the next ranking, if not `count`.
        """
        if self._pool is None:
            return []
        y = np.full(len(self.task_ids), -1)
        labelled = self._rows(work.labels)
        names = [work.labels[task_id] for task_id in self.task_ids[labelled].tolist()]
        y[labelled] = np.unique(np.array(names, dtype=object), return_inverse=True)[1]
        # A skipped task keeps its place in the reserve, or it would fill the head for ever.
        taken = self._rows({*chosen, *work.closed, *work.skipped}) & ~labelled
        ranked = partial(
            rank,
            self._pool,
            y,
            count,
            speed=speed,
            chosen=np.flatnonzero(taken),
            candidates=np.flatnonzero(~(labelled | taken | self._rows(barred))),
        )
        try:
            ranking, self.note = ranked(**self._arguments), None
        except EstimatorError as error:
            # Many classifiers refuse a class with few labels, and people must not run out of tasks.
            self.note = f"Ranking with estimator auto for now, because {error}"
            automatic: dict[str, Any] = self._arguments | {"estimator": "auto"}
            ranking = ranked(**automatic)
        best: list[int] = self.task_ids[ranking.indices].tolist()
        return best

    def _rows(self, task_ids: Collection[int]) -> NDArray[np.bool_]:
        return np.isin(self.task_ids, np.fromiter(task_ids, dtype=np.int64))


class Rankers:
    """The worker's prepared rankers. Supply jobs replace them while rounds use them."""

    def __init__(self) -> None:
        self._by_project: dict[int, Ranker] = {}

    def get(self, project: Project) -> Ranker | None:
        ranker = self._by_project.get(project.id)
        return ranker if ranker and ranker.suits(project) else None

    def put(self, project_id: int, ranker: Ranker) -> None:
        self._by_project[project_id] = ranker

    def keep_only(self, project_ids: Collection[int]) -> None:
        for project_id in set(self._by_project) - set(project_ids):
            del self._by_project[project_id]


def _identity(project: Project) -> tuple[float, dict[str, Any], str]:
    return project.connected_at, project.options.arguments, project.options.text_features

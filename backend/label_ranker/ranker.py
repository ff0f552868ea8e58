"""Ranks a project's tasks: the bridge from task ids and answers to arrays."""

import time
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from label_ranker.errors import Problem
from label_ranker.features.matrix import Features
from label_ranker.options import Options
from label_ranker.store.tables import Project
from label_ranker.work import Work
from ranked_batch import EstimatorError, Pool, predict, rank
from ranked_batch.arrays import Floats, Rows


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
        y, weights, _ = _training_arrays(self.task_ids, *work.training)
        labelled = y >= 0
        # A skipped task keeps its place in the reserve, or it would fill the head for ever.
        taken = self._rows({*chosen, *work.closed, *work.by_task}) & ~labelled
        ranked = partial(
            rank,
            self._pool,
            y,
            count,
            speed=speed,
            weights=weights,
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

    def features_of(self, task_ids: Collection[int]) -> dict[str, Any]:
        """The `features` and `rows` that `ranked_batch.consensus` takes."""
        rows = np.flatnonzero(self._rows(task_ids))
        return {
            "features": self._pool,
            "rows": dict(zip(self.task_ids[rows].tolist(), rows.tolist(), strict=True)),
        }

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


def model_labels(
    features: Features, options: Options, labels: Mapping[int, str], weights: Mapping[int, float]
) -> dict[int, tuple[str, float]]:
    """The label that the project's estimator gives each task, and its probability."""
    y, trust, names = _training_arrays(features.task_ids, labels, weights)
    if len(names) < 2:
        raise Problem("There is no model yet: people must have labelled two classes at least.")
    try:
        found = predict(features.matrix, y, estimator=options.estimator, weights=trust)
    except EstimatorError as error:
        raise Problem(f"The model cannot be fitted, because {error}") from None
    guesses = zip(names[found.labels].tolist(), found.confidences.tolist(), strict=True)
    return dict(zip(features.task_ids.tolist(), guesses, strict=True))


def _training_arrays(
    task_ids: NDArray[np.int64], labels: Mapping[int, str], weights: Mapping[int, float] | None
) -> tuple[Rows, Floats | None, NDArray[np.object_]]:
    """Each task's class number and weight, and each class's name."""
    is_labelled = np.isin(task_ids, np.fromiter(labels, dtype=np.int64))
    labelled = task_ids[is_labelled].tolist()
    y, trust = np.full(len(task_ids), -1), np.ones(len(task_ids))
    names, y[is_labelled] = np.unique(
        np.array([labels[task_id] for task_id in labelled], dtype=object), return_inverse=True
    )
    if weights is None:
        return y, None, names
    trust[is_labelled] = [weights[task_id] for task_id in labelled]
    return y, trust, names


def _identity(project: Project) -> tuple[float, dict[str, Any], str]:
    return project.connected_at, project.options.arguments, project.options.text_features

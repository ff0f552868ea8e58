"""A model for each question, between tasks' labels and the method's arrays."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

import ranked_batch
from label_ranker.features.pipeline import Features
from label_ranker.labelling.consensus import Training
from label_ranker.labelling.questions import Label, Question, Spans
from ranked_batch import Pool
from ranked_batch.arrays import Floats, Rows

Uncertainty = Callable[[Rows], Floats]
_FITTING = ("estimator", "score", "similarity")


class Guess(NamedTuple):
    """The model's label and its probability for it, and the next likeliest if it has one."""

    label: Label
    confidence: float
    rival: Label | None = None
    rival_confidence: float | None = None


class Learner(Protocol):
    """`method` holds the options of `ranked_batch.rank`."""

    def uncertainty(self, training: Training, method: Mapping[str, Any]) -> Uncertainty | None:
        """None while there is nothing to learn from."""

    def guesses(
        self, training: Training, method: Mapping[str, Any], rows: Rows
    ) -> list[Guess] | None:
        """One for each row, or None as above."""


def learner_for(question: Question, features: Features, pool: Pool) -> Learner:
    if isinstance(question, Spans):
        return SpanLearner(features.task_ids, features.texts[question.text_field])
    return ClassLearner(features.task_ids, pool, is_multiple=question.is_multiple)


class ClassLearner:
    def __init__(self, task_ids: NDArray[np.int64], pool: Pool, *, is_multiple: bool) -> None:
        self._task_ids, self._pool, self._is_multiple = task_ids, pool, is_multiple

    def arrays(self, training: Training) -> tuple[NDArray[Any], Floats | None, list[str]]:
        """`y` and `weights` for `rank`, and each class's name."""
        rows = _labelled_rows(self._task_ids, training)
        labels = [training.labels[task_id] for task_id in rows.values()]
        ticked = labels if self._is_multiple else [[label] for label in labels]
        names = sorted({name for some in ticked for name in some})
        numbers = {name: number for number, name in enumerate(names)}
        columns = [numbers[name] for some in ticked for name in some]
        y: NDArray[Any]
        if self._is_multiple and names:
            y = np.full((len(self._task_ids), len(names)), -1, np.int8)
            y[list(rows)] = 0
            y[np.repeat(list(rows), list(map(len, ticked))), columns] = 1
        else:
            y = np.full(len(self._task_ids), -1)
            y[list(rows)] = columns or 0
        if training.weights is None:
            return y, None, names
        weights = np.ones(len(self._task_ids))
        weights[list(rows)] = [training.weights[task_id] for task_id in rows.values()]
        return y, weights, names

    def uncertainty(self, training: Training, method: Mapping[str, Any]) -> Uncertainty | None:
        y, weights, _ = self.arrays(training)
        options = {name: method[name] for name in _FITTING if name in method}
        return ranked_batch.fit_uncertainty(self._pool, y, weights=weights, **options)

    def guesses(
        self, training: Training, method: Mapping[str, Any], rows: Rows
    ) -> list[Guess] | None:
        y, weights, names = self.arrays(training)
        given = y[list(_labelled_rows(self._task_ids, training))]
        if not (given != given[:1]).any():
            return None
        estimator = method.get("estimator", "auto")
        found = ranked_batch.predict(self._pool, y, estimator=estimator, weights=weights, rows=rows)

        def named(label: Any) -> Label:
            return [names[n] for n in np.flatnonzero(label)] if self._is_multiple else names[label]

        return [
            Guess(named(label), float(confidence), named(rival), float(rival_confidence))
            for label, confidence, rival, rival_confidence in zip(*found, strict=True)
        ]


class SpanLearner:
    def __init__(self, task_ids: NDArray[np.int64], texts: list[str]) -> None:
        self._task_ids, self._texts = task_ids, ranked_batch.Texts(texts)

    def uncertainty(self, training: Training, method: Mapping[str, Any]) -> Uncertainty | None:
        model = self.fit(training)
        return model.uncertainty if model else None

    def guesses(
        self, training: Training, method: Mapping[str, Any], rows: Rows
    ) -> list[Guess] | None:
        if (model := self.fit(training)) is None:
            return None
        return [
            Guess(sorted(map(list, spans)), confidence) for spans, confidence in model.predict(rows)
        ]

    def fit(self, training: Training) -> Any:
        rows, trust = _labelled_rows(self._task_ids, training), training.weights
        spans = {row: list(map(tuple, training.labels[task_id])) for row, task_id in rows.items()}
        weights = {row: trust[task_id] for row, task_id in rows.items()} if trust else None
        return self._texts.fit(spans, weights=weights)


def rows_of(task_ids: NDArray[np.int64], some: Any) -> Rows:
    """The rows of those of `some` task ids that have one."""
    return np.flatnonzero(np.isin(task_ids, np.fromiter(some, dtype=np.int64)))


def _labelled_rows(task_ids: NDArray[np.int64], training: Training) -> dict[int, int]:
    rows = rows_of(task_ids, training.labels)
    return dict(zip(rows.tolist(), task_ids[rows].tolist(), strict=True))

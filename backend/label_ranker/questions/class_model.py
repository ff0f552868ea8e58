"""The model of every question that picks among classes: a classifier on the tasks' features."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import ranked_batch
from label_ranker.questions.base import Label
from label_ranker.questions.models import Arguments, Guess, Training
from ranked_batch.answers import Prediction, ToLabels
from ranked_batch.arrays import Matrix, Rows, UncertaintyOf
from ranked_batch.classifier import Classifier, fit_classifier
from ranked_batch.estimators.logistic import Linear
from ranked_batch.estimators.trees import Forest


@dataclass(frozen=True)
class SavedClassModel:
    """A fitted classifier, and the name of each of its class numbers."""

    names: list[str]
    classifier: Classifier

    def guesses(self, matrix: Matrix, texts: Mapping[str, list[str]]) -> list[Guess]:
        """Guess the label of each row."""
        return _guesses(self.classifier.predict(matrix), self.names)


SAVED_PARTS: dict[str, type] = {
    "ClassAnswerer": SavedClassModel,
    **{part.__name__: part for part in (Classifier, Linear, Forest, ToLabels)},
}


class ClassModel:
    """A `QuestionModel` that numbers the classes, and leaves the rest to `ranked_batch`."""

    def __init__(self, pool: ranked_batch.Pool, *, is_multiple: bool) -> None:
        self._pool, self._is_multiple = pool, is_multiple

    def evidence(self, training: Training) -> dict[str, Any]:
        """Give the labels as class numbers, or as a matrix of ticks, with -1 for no label."""
        rows, ticked = list(training.labels), self._ticked(training)
        numbers = {name: number for number, name in enumerate(self._names(training))}
        columns = [numbers[name] for some in ticked for name in some]
        y: Any
        if self._is_multiple and numbers:
            y = np.full((len(self._pool), len(numbers)), -1, np.int8)
            y[rows] = 0
            y[np.repeat(rows, list(map(len, ticked))), columns] = 1
        else:
            y = np.full(len(self._pool), -1)
            y[rows] = columns or 0
        if training.weights is None:
            return {"y": y, "weights": None}
        weights = np.ones(len(self._pool))
        weights[rows] = [training.weights[row] for row in rows]
        return {"y": y, "weights": weights}

    def uncertainty(self, training: Training, arguments: Arguments) -> UncertaintyOf | None:
        """Score the classifier's doubt as the options ask."""
        chosen = _among(arguments, "estimator", "score", "similarity", "seed")
        return ranked_batch.fit_uncertainty(self._pool, **self.evidence(training), **chosen)

    def guesses(self, training: Training, arguments: Arguments, rows: Rows) -> list[Guess] | None:
        """Guess each row's label and its rival, once two labels differ."""
        if len(set(map(tuple, self._ticked(training)))) < 2:
            return None
        chosen, names = _among(arguments, "estimator", "seed"), self._names(training)
        found = ranked_batch.predict(self._pool, rows=rows, **self.evidence(training), **chosen)
        return _guesses(found, names)

    def saved(self, training: Training) -> SavedClassModel | None:
        """Fit the default estimator as plain arrays."""
        classifier = fit_classifier(self._pool, **self.evidence(training))
        return SavedClassModel(self._names(training), classifier) if classifier else None

    def _ticked(self, training: Training) -> list[list[str]]:
        return [label if self._is_multiple else [label] for label in training.labels.values()]

    def _names(self, training: Training) -> list[str]:
        return sorted({name for some in self._ticked(training) for name in some})


def _guesses(found: Prediction, names: list[str]) -> list[Guess]:
    best = _named(found.labels, names), found.confidences.tolist()
    rivals = _named(found.rivals, names), found.rival_confidences.tolist()
    return list(map(Guess, *best, *rivals, strict=True))


def _named(labels: Rows, names: list[str]) -> list[Label]:
    """Turn class numbers, or rows of ticks, into labels."""
    every = np.array(names, object)
    return list(every[labels]) if labels.ndim == 1 else [list(every[row > 0]) for row in labels]


def _among(arguments: Arguments, *names: str) -> dict[str, Any]:
    return {name: arguments[name] for name in names if name in arguments}

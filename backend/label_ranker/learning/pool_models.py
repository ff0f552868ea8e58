"""The models of one pool of tasks: the bridge from task ids and labels to `ranked_batch`."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.stats import rankdata

import ranked_batch
from label_ranker.errors import Problem
from label_ranker.features.pipeline import Features
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.options.table import Options
from label_ranker.questions import Question
from label_ranker.questions.models import Arguments, Guess, QuestionModel, SavedModel, Training
from ranked_batch.arrays import Rows, UncertaintyOf
from ranked_batch.progress.reach import reach


class PoolModels:
    """Ranks and guesses on one pool, keeping what no label changes. Threads may share it."""

    def __init__(
        self, features: Features, config: LabellingConfig, options: Options, seed: int
    ) -> None:
        self._features, self._questions = features, config.learnt
        self._arguments: dict[str, Any] = options.rank_arguments | {"seed": seed}
        # Many classifiers refuse a class with few labels, and annotators must not run out of tasks.
        # So a project may go on with the default estimator, and says so in `note`.
        self.may_fall_back = False
        self.note: str | None = None

    def prepare(self) -> None:
        """Do now the heavy work of the first ranking."""
        if len(self._features.task_ids):
            names = self._arguments.keys() & {"strategy", "similarity", "seed"}
            self._pool.prepare(**{name: self._arguments[name] for name in names})

    def rank(
        self,
        snapshot: LabelSnapshot,
        count: int | None,
        *,
        taken: Collection[int],
        barred: Collection[int],
        speed: int | None,
    ) -> list[int]:
        """Rank the tasks that are neither `taken` nor `barred`, given that the taken come first."""
        task_ids, rows_of = self._features.task_ids, self._features.rows_of
        if not len(task_ids):
            return []
        chosen, is_free = rows_of(taken), np.ones(len(task_ids), bool)
        is_free[chosen] = is_free[rows_of(barred)] = False

        def ranked(arguments: Arguments) -> Rows:
            return ranked_batch.rank(
                self._pool,
                k=count,
                speed=speed,
                chosen=chosen,
                candidates=np.flatnonzero(is_free),
                **arguments,
                **self._evidence(snapshot, arguments),
            ).indices

        rows, self.note = self._with_arguments_that_work(ranked)
        return self._ids(rows)

    def guesses(
        self, question: Question, training: Training, task_ids: Iterable[int]
    ) -> dict[int, Guess]:
        """Fit one question's model to `training`, and guess for those tasks that have features."""
        if not len(rows := self._features.rows_of(task_ids)):
            return {}
        model, by_row = self._models[question], self._by_row(training)
        found, _ = self._with_arguments_that_work(lambda given: model.guesses(by_row, given, rows))
        return dict(zip(self._ids(rows), found or [], strict=False))

    def saved_guesses(self, model: SavedModel | None) -> dict[int, Guess]:
        """Guess for every task by a model from a file."""
        features = self._features
        found = model.guesses(features.matrix, features.texts) if model else []
        return dict(zip(features.task_ids.tolist(), found, strict=False))

    def saved(self, snapshot: LabelSnapshot) -> dict[str, SavedModel]:
        """Fit a model for a file to each question that has enough labels."""
        fitted = {
            q.name: m.saved(self._by_row(snapshot.form.training(q)))
            for q, m in self._models.items()
        }
        return {name: model for name, model in fitted.items() if model}

    def reach(self, snapshot: LabelSnapshot, task_ids: Iterable[int]) -> dict[int, float]:
        """Give the share of the unlabelled tasks that each of these tasks stands for."""
        if not len(rows := self._features.rows_of(task_ids)):
            return {}
        shares = reach(self._pool, self._features.rows_of(snapshot.answered), rows)
        return dict(zip(self._ids(rows), shares.tolist(), strict=True))

    def consensus_arguments(self, task_ids: Iterable[int]) -> dict[str, Any]:
        """Give what `ranked_batch.consensus` needs to form the model's opinion of these tasks."""
        rows = self._features.rows_of(task_ids)
        return {
            "features": self._pool if self._models else None,
            "rows": dict(zip(self._ids(rows), rows.tolist(), strict=True)),
        }

    @cached_property
    def _pool(self) -> ranked_batch.Pool:
        return ranked_batch.Pool(self._features.matrix)

    @cached_property
    def _models(self) -> dict[Question, QuestionModel]:
        questions = self._questions if len(self._features.task_ids) else ()
        return {q: q.new_model(self._pool, self._features.texts) for q in questions}

    def _ids(self, rows: Rows) -> list[int]:
        return list(self._features.task_ids[rows].tolist())

    def _by_row(self, training: Training) -> Training:
        rows = self._features.rows_of(training.labels)
        ids = dict(zip(rows.tolist(), self._ids(rows), strict=True))
        labels, trust = {row: training.labels[i] for row, i in ids.items()}, training.weights
        return Training(labels, trust and {row: trust[i] for row, i in ids.items()})

    def _evidence(self, snapshot: LabelSnapshot, arguments: Arguments) -> dict[str, Any]:
        """Give `rank` its `y` and what goes with it. Several sources of doubt count alike."""
        scores = self._from_scores(snapshot.scores)
        trained = [(m, self._by_row(snapshot.form.training(q))) for q, m in self._models.items()]
        if len(trained) == 1 and scores is None:
            model, training = trained[0]
            if evidence := model.evidence(training):
                return evidence
        fitted = (model.uncertainty(training, arguments) for model, training in trained)
        sources = [source for source in (*fitted, scores) if source]
        y = np.full(len(self._pool), -1)
        y[self._features.rows_of(snapshot.answered)] = 0
        if not sources:
            return {"y": y}
        return {"y": y, "uncertainty": lambda rows: np.mean([of(rows) for of in sources], axis=0)}

    def _from_scores(self, scores: Mapping[int, float]) -> UncertaintyOf | None:
        """Turn another model's scores into doubt: by their order, if not probabilities."""
        if not len(rows := self._features.rows_of(scores)):
            return None
        given = np.array([scores[task_id] for task_id in self._ids(rows)])
        if given.min() < 0 or given.max() > 1:
            given = (rankdata(given) - 0.5) / len(given)
        uncertainty = np.full(len(self._pool), 1 - np.median(given))
        uncertainty[rows] = 1 - given
        return uncertainty.take

    def _with_arguments_that_work[Result](
        self, work: Callable[[Arguments], Result]
    ) -> tuple[Result, str | None]:
        try:
            return work(self._arguments), None
        except ValueError as error:
            if not self.may_fall_back:
                raise Problem(str(error)) from None
            if not self._arguments.keys() & {"estimator", "score"}:
                raise
            note = f"Ranking with estimator auto and score auto for now, because {error}"
            return work(self._arguments | {"estimator": "auto", "score": "auto"}), note

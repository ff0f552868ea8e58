"""Ranks a project's tasks, and guesses their labels: the bridge from task ids to arrays."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.stats import rankdata

from label_ranker.features.pipeline import Features
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.consensus import Training
from label_ranker.labelling.questions import Question
from label_ranker.learning.learners import ClassLearner, Guess, Uncertainty, learner_for, rows_of
from label_ranker.learning.snapshot import Work
from label_ranker.options.table import Options
from ranked_batch import Pool, rank
from ranked_batch.arrays import Rows
from ranked_batch.progress.reach import reach

Method = dict[str, Any]
Result = TypeVar("Result")
Guesses = dict[int, dict[str, Guess]]  # By task and question.


class Ranker:
    """One project's features, prepared once for many rankings."""

    def __init__(self, features: Features, config: LabellingConfig, options: Options) -> None:
        self.task_ids, self.faults = features.task_ids, features.faults
        self.built_at = time.time()
        self.note: str | None = None
        self._config, self._options, self._texts = config, options, features.texts
        self._pool = pool = Pool(features.matrix) if len(self.task_ids) else None
        learnt = config.learnt
        self._learners = {q: learner_for(q, features, pool) for q in learnt} if pool else {}

    @property
    def random_share(self) -> float:
        """With no model to test, every task is ranked."""
        return self._options.random_share if self._learners else 0.0

    @cached_property
    def shuffled_ids(self) -> list[int]:
        """Anew for each pool: in an old order, new tasks would get every draw for a while."""
        seed = len(self.task_ids), self.task_ids.max(initial=0)
        shuffled: list[int] = np.random.default_rng(seed).permutation(self.task_ids).tolist()
        return shuffled

    def prepare(self) -> None:
        if self._pool is not None:
            self._pool.prepare(self._options.strategy, similarity=self._options.similarity)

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
        # A skipped task keeps its place in the reserve, or it would fill the head for ever.
        taken = rows_of(self.task_ids, {*chosen, *work.closed, *work.by_task})
        is_free = np.ones(len(self.task_ids), bool)
        is_free[taken] = is_free[rows_of(self.task_ids, barred)] = False

        def ranked(method: Method) -> Rows:
            return rank(
                self._pool,
                k=count,
                speed=speed,
                chosen=taken,
                candidates=np.flatnonzero(is_free),
                **method | self._evidence(work, method),
            ).indices

        rows, self.note = self._with_a_method_that_works(ranked)
        best: list[int] = self.task_ids[rows].tolist()
        return best

    def guesses(
        self, training: Callable[[Question], Training], task_ids: Collection[int]
    ) -> Guesses:
        """For those of the tasks that have features, and the questions that have a model."""
        guesses: Guesses = defaultdict(dict)
        for question in self._learners:
            for task_id, guess in self.guesses_of(question, training(question), task_ids).items():
                guesses[task_id][question.name] = guess
        return dict(guesses)

    def guesses_of(
        self, question: Question, training: Training, task_ids: Collection[int]
    ) -> dict[int, Guess]:
        rows = rows_of(self.task_ids, task_ids)
        if not len(rows):
            return {}
        learner = self._learners[question]
        found, _ = self._with_a_method_that_works(lambda how: learner.guesses(training, how, rows))
        return dict(zip(self.task_ids[rows].tolist(), found or [], strict=False))

    def prelabels(self, work: Work, placed: Mapping[int, bool]) -> dict[int, list[Any]]:
        """The model's answers as results, and none for the random tasks, which are to test it."""
        results: dict[int, list[Any]] = {task_id: [] for task_id in placed}
        ranked = [task_id for task_id, is_random in placed.items() if not is_random]
        for task_id, guesses in self.guesses(work.training, ranked).items():
            row = int(self.task_ids.searchsorted(task_id))
            texts = {name: every[row] for name, every in self._texts.items()}
            labels = {question: guess.label for question, guess in guesses.items()}
            results[task_id] = self._config.result(labels, texts)
        return results

    def reach(self, work: Work, task_ids: Collection[int]) -> dict[int, float]:
        if self._pool is None:
            return {}
        rows = rows_of(self.task_ids, task_ids)
        shares = reach(self._pool, rows_of(self.task_ids, work.answered), rows)
        return dict(zip(self.task_ids[rows].tolist(), shares.tolist(), strict=True))

    def features_of(self, task_ids: Collection[int]) -> dict[str, Any]:
        """The `features` and `rows` that `ranked_batch.consensus` takes."""
        rows = rows_of(self.task_ids, task_ids)
        return {
            "features": self._pool if self._learners else None,
            "rows": dict(zip(self.task_ids[rows].tolist(), rows.tolist(), strict=True)),
        }

    def _evidence(self, work: Work, method: Method) -> dict[str, Any]:
        """`y` and what goes with it. With several sources of uncertainty, all count alike."""
        scores = self._from_scores(work.scores) if self._config.takes_scores else None
        match list(self._learners.items()):
            case [(question, ClassLearner() as learner)] if scores is None:
                y, weights, _ = learner.arrays(work.training(question))
                return {"y": y, "weights": weights}
        fitted = (each.uncertainty(work.training(q), method) for q, each in self._learners.items())
        sources = [source for source in (*fitted, scores) if source]
        y = np.full(len(self.task_ids), -1)
        y[rows_of(self.task_ids, work.answered)] = 0
        if not sources:
            return {"y": y}
        return {"y": y, "uncertainty": lambda rows: np.mean([of(rows) for of in sources], axis=0)}

    def _from_scores(self, scores: Mapping[int, float]) -> Uncertainty | None:
        rows = rows_of(self.task_ids, scores)
        if not len(rows):
            return None
        given = np.array([scores[task_id] for task_id in self.task_ids[rows].tolist()])
        if given.min() < 0 or given.max() > 1:
            given = (rankdata(given) - 0.5) / len(given)
        uncertainty = np.full(len(self.task_ids), 1 - np.median(given))
        uncertainty[rows] = 1 - given
        return uncertainty.take

    def _with_a_method_that_works(
        self, work: Callable[[Method], Result]
    ) -> tuple[Result, str | None]:
        """Many classifiers refuse a class with few labels, and people must not run out of tasks."""
        method = self._options.arguments
        try:
            return work(method), None
        except ValueError as error:
            if not method.keys() & {"estimator", "score"}:
                raise
            note = f"Ranking with estimator auto and score auto for now, because {error}"
            return work(method | {"estimator": "auto", "score": "auto"}), note

"""Keeps a project's learning curve up to date, and puts the advice in words."""

import json
import time
from collections.abc import Collection, Sequence
from typing import Any

from label_ranker.findings import CurvePoint, Learning
from label_ranker.options import Options
from label_ranker.ranker import Ranker
from label_ranker.store.tables import Project
from label_ranker.votes import Training
from label_ranker.work import Work
from ranked_batch.progress.advice import Progress, assess
from ranked_batch.progress.history import STOP_SET, History, Snapshot, Stability, Trial

_SLICE_SECONDS = 2
# Beyond these shares, the history is of other labels or of another pool.
_MOST_LOST = 0.1
_MOST_POOL_CHANGE = 0.25
_TRIALS_THAT_SHOW_SKILL = 200


class Follower:
    """Labels are compared as JSON text, so a set or spans count as right only if all are."""

    def __init__(self, saved: dict[str, Any], project: Project, ranker: Ranker, work: Work) -> None:
        self._ranker, self._options = ranker, project.options
        self._question = project.config.learnt[0]
        self._training = work.training(self._question)
        options, fields = self._options, project.config.read_fields
        self._model = repr((self._question.name, fields, options.estimator, options.text_features))
        # From the far end, as the random share is drawn from the near one.
        stop_set, self._pool_size = ranker.shuffled_ids[-STOP_SET:], len(ranker.task_ids)
        self._history = History(stop_set)
        if saved.get("model") != self._model:
            return
        lost = sum(task_id not in self._training.labels for task_id in saved["learnt"])
        if lost > _MOST_LOST * len(saved["learnt"]):
            return
        kinds = {"trials": Trial, "snapshots": Snapshot, "stability": Stability}
        rows: dict[str, Any] = {
            name: [kind(*row) for row in saved[name]] for name, kind in kinds.items()
        }
        self._history = History(saved["stop_set"], saved["learnt"], **rows)
        if abs(self._pool_size / saved["pool_size"] - 1) > _MOST_POOL_CHANGE:
            self._history.renew(stop_set)
        else:
            self._pool_size = saved["pool_size"]

    @property
    def is_behind(self) -> bool:
        return self._history.is_behind(self._training.labels.keys())

    @property
    def saved(self) -> dict[str, Any]:
        return {"model": self._model, "pool_size": max(self._pool_size, 1), **vars(self._history)}

    def catch_up(self, randoms: Collection[int]) -> None:
        deadline, order = time.monotonic() + _SLICE_SECONDS, list(self._training.labels)
        while self.is_behind and time.monotonic() < deadline:
            self._history.advance(order, randoms, self._guess)

    def learning(self) -> Learning:
        options = self._options
        labels = {task_id: json.dumps(label) for task_id, label in self._training.labels.items()}
        progress = assess(self._history, labels, options.target)
        curve = [CurvePoint(**point._asdict()) for point in progress.curve]
        return Learning(
            question=self._question.name,
            advice=progress.verdict,
            reason=_reason(progress, options, trials=len(self._history.trials)),
            has_learnt=progress.has_learnt,
            accuracy=curve[-1] if curve else None,
            curve=curve,
            changed_share=progress.stability.changed if progress.stability else None,
        )

    def _guess(self, known: Sequence[int], asked: Sequence[int]) -> dict[int, str]:
        labels, weights = self._training
        training = Training({task_id: labels[task_id] for task_id in known}, weights)
        guesses = self._ranker.guesses_of(self._question, training, asked)
        return {task_id: json.dumps(guess.label) for task_id, guess in guesses.items()}


def _reason(progress: Progress, options: Options, trials: int) -> str:
    target, stability = options.target, progress.stability
    if progress.verdict == "target met":
        least = progress.curve[-1].low
        return f"The accuracy is at least {least:.0%}, and you asked for {target:.0%}."
    if not trials:
        return "There are too few labels to judge a model."
    if not progress.has_learnt:
        if trials < _TRIALS_THAT_SHOW_SKILL:
            return "It is too early to tell the model from guessing."
        return "The model is not clearly better than guessing. Check the labels and the question."
    if stability is None:
        return "The model is learning, and it is too early to see it settle."
    change = f"The last third of the labels changed {stability.changed:.1%} of the model's answers"
    unmet = f" The target of {target:.0%} is not shown to be met." if target else ""
    if progress.verdict == "gains are small":
        return f"{change}, so more are unlikely to gain much.{unmet}"
    return f"{change}, so it has not settled.{unmet}"

"""Keeps the learning curve of each of a project's questions up to date."""

import json
import math
import re
import time
from collections.abc import Collection, Sequence
from typing import Any

from label_ranker.insights.curve.advice_words import advice_reason, why_few_random_tasks
from label_ranker.insights.curve.random_sample import PoolIds, RandomSample
from label_ranker.insights.report import CurvePoint, LearningReport
from label_ranker.labelling.origins import AT_WORK
from label_ranker.ordering.learner_cache import ProjectLearner
from label_ranker.questions import Question
from label_ranker.questions.models import Training
from label_ranker.store.tables import Project
from ranked_batch.progress.assessment import Assessment, assess, labels_to_first_estimate
from ranked_batch.progress.curve import Drift
from ranked_batch.progress.history import STOP_SET, History, Snapshot, Stability, Trial
from ranked_batch.progress.skill import FEWEST_TO_DISMISS

_SLICE_SECONDS = 2  # By judgement: short, so that other projects' reviews get their turn.
# A history begins anew once more than this share of its labels is deleted. Set by judgement.
_MOST_LOST = 0.1
# How version 0.1.0 spelt a field in a model's name.
_FIRST_FORMAT_FIELD = re.compile(r"Field\(name=(.+?), kind=<Kind\.\w+: ('\w+')>, .*?['\"]\)")
_ROWS = {"trials": Trial, "snapshots": Snapshot, "stability": Stability, "crossed": Trial}


class CurveTracker:
    """Replays new labels into each learnt question's curve. `saved` is an earlier one's, or {}."""

    def __init__(
        self,
        saved: dict[str, Any],
        project: Project,
        learner: ProjectLearner,
        randoms: set[int],
        out_of_turn: Collection[int] = (),
    ) -> None:
        snapshot = self._snapshot = learner.snapshot
        self._project = project
        task_ids = learner.features.task_ids.tolist()
        unlabelled = set(task_ids).difference(snapshot.by_task, snapshot.closed)
        self._tasks_left = len(unlabelled) + len(learner.features.faults)
        by_people = {each.task_id for each in snapshot.annotations if each.origin in AT_WORK}
        earlier = saved.get("sample")
        saved = _in_present_format(saved, project, task_ids, unlabelled)
        self._sample = RandomSample(**saved["sample"])
        # An earlier task's position says nothing: each retrain has put others in front of it.
        is_same_order = project.retrain.ranked == self._sample.retrain
        jumped = self._sample.among_unlabelled(out_of_turn) if is_same_order else set()
        pool = PoolIds(unlabelled, by_people - jumped, randoms)
        is_new_pool = self._sample.follow(project, pool)
        self._randoms = randoms.difference(self._sample.spent)
        self.has_changed = self._sample.model_dump() != earlier

        # From the far end, as the random share is drawn from the near one.
        stop_set = learner.shuffled_ids[-STOP_SET:]
        histories = {each["model"]: each for each in saved["questions"]}
        drift = self._sample.drift(pool)
        self._questions = [
            _QuestionCurve(q, project, learner, drift) for q in project.config.learnt
        ]
        for question in self._questions:
            question.resume(histories.get(question.model), stop_set)
            if is_new_pool:
                question.history.renew(stop_set)

    @property
    def is_behind(self) -> bool:
        """Whether some labels are not in the curves yet."""
        return any(question.is_behind for question in self._questions)

    @property
    def saved(self) -> dict[str, Any]:
        """What the next tracker needs to go on from here, as JSON data."""
        questions = [{"model": each.model, **vars(each.history)} for each in self._questions]
        return {"sample": self._sample.model_dump(), "questions": questions}

    def catch_up(self) -> None:
        """Work for a few seconds. `is_behind` tells whether more is left."""
        deadline = time.monotonic() + _SLICE_SECONDS
        for question in self._questions:
            self.has_changed |= question.catch_up(self._randoms, deadline)

    def learnings(self) -> list[LearningReport]:
        """Give each question's curve, accuracy and advice."""
        labelled_tasks = len({task for each in self._questions for task in each.labels})
        return [self._learning(question, labelled_tasks) for question in self._questions]

    def _learning(self, question: _QuestionCurve, labelled_tasks: int) -> LearningReport:
        assessed, options = question.assessment(), self._project.options
        curve = [CurvePoint(**point._asdict()) for point in assessed.curve]
        commonest = assessed.skill.commonest
        why, needed = (None, None) if curve else self._why_no_accuracy(question, labelled_tasks)
        return LearningReport(
            question=question.asked.name,
            advice=assessed.verdict,
            reason=question.lack_of_model() or advice_reason(assessed, options.target),
            has_learnt=assessed.has_learnt,
            skill=assessed.skill.level,
            commonest=question.asked.text(json.loads(str(commonest))) if commonest else None,
            accuracy=curve[-1] if curve else None,
            curve=curve,
            changed_share=assessed.stability.changed if assessed.stability else None,
            unlabelled_tasks=self._tasks_left,
            why_no_accuracy=why,
            labels_needed=needed,
            is_up_to_date=not question.is_behind,
        )

    def _why_no_accuracy(
        self, question: _QuestionCurve, labelled_tasks: int
    ) -> tuple[str, int | None]:
        """Give the cause in words, and how many more labelled tasks will end it, if any will."""
        share, order = self._project.options.random_share, list(question.labels)
        if not share:
            return "Only random tasks test the model fairly. Set a random share above 0.", None
        if question.is_behind:
            return "It is being worked out from the labels so far.", None
        if labelled_tasks > 1 and (lack := question.lack_of_model()):
            return lack, None
        asked_share = len(question.answered) / len(order) if question.answered else 1.0
        testing = self._randoms & question.answered
        needed = labels_to_first_estimate(question.history, order, testing, share * asked_share)
        # An optional question gets a label on only some of the tasks that people label.
        needed = math.ceil(needed * labelled_tasks / len(order)) if order else needed
        connected_at = self._project.connected_at
        early = {a.task_id for a in self._snapshot.annotations if a.given_at < connected_at}
        drawn = self._randoms.union(self._sample.spent)
        why = why_few_random_tasks(
            self._sample,
            before_connecting=len(early.intersection(order)),
            since_last_draw=next((n for n, t in enumerate(order[::-1]) if t in drawn), len(order)),
            share=share,
        )
        return why, needed


class _QuestionCurve:
    """One question's history. Labels are compared as JSON, so a set is right only as a whole."""

    history: History

    def __init__(
        self, asked: Question, project: Project, learner: ProjectLearner, drift: Drift
    ) -> None:
        self.asked, self._learner, self._drift = asked, learner, drift
        self._training = learner.snapshot.form.training(asked)
        self.model, self._target = _model_name(asked, project), project.options.target
        self.labels = {task: json.dumps(label) for task, label in self._training.labels.items()}
        self._not_asked = json.dumps(asked.not_asked) if asked.conditions else None
        self.answered = {task for task, label in self.labels.items() if label != self._not_asked}

    def resume(self, saved: dict[str, Any] | None, stop_set: list[int]) -> None:
        """Take up the saved history, unless there is none or too many of its labels are gone."""
        self.history = History(stop_set)
        if not saved or not saved["learnt"]:
            return
        lost = sum(task_id not in self.labels for task_id in saved["learnt"])
        if lost <= _MOST_LOST * len(saved["learnt"]):
            rows: dict[str, Any] = {
                name: [kind(*row) for row in saved.get(name, [])] for name, kind in _ROWS.items()
            }
            self.history = History(saved["stop_set"], saved["learnt"], **rows)

    @property
    def is_behind(self) -> bool:
        return self.history.is_behind(self.labels.keys())

    def catch_up(self, randoms: set[int], deadline: float) -> bool:
        """Replay new labels until the deadline, and return whether the history changed."""
        order, has_changed = list(self.labels), False
        while self.is_behind and time.monotonic() < deadline:
            self.history.advance(order, randoms, self._guess, self._not_asked)
            has_changed = True
        is_due = not self.is_behind and (has_changed or not self.history.crossed)
        # It takes three more fits, and only matters for a model that has not proved itself.
        if is_due and len(self.answered) >= FEWEST_TO_DISMISS and not self.assessment().has_learnt:
            self.history.cross_validate(order, self._guess)
            has_changed |= bool(self.history.crossed)
        return has_changed

    def assessment(self) -> Assessment:
        return assess(self.history, self.labels, self._target, self._not_asked, self._drift)

    def lack_of_model(self) -> str | None:
        if not self.answered:
            return "No task has an answer to this question yet."
        if len(set(self.labels.values())) == 1:
            return "Every label so far is the same, and a model needs two different ones."
        return None

    def _guess(self, known: Sequence[int], asked: Sequence[int]) -> dict[int, str]:
        labels, weights = self._training.labels, self._training.weights
        training = Training({task_id: labels[task_id] for task_id in known}, weights)
        guesses = self._learner.models.guesses(self.asked, training, asked)
        return {task_id: json.dumps(guess.label) for task_id, guess in guesses.items()}


def _model_name(question: Question, project: Project) -> str:
    """Spell out all that a question's history depends on, beside its labels."""
    options = project.options
    fields = tuple((field.name, field.kind.name) for field in project.config.read_fields)
    return repr((question.name, fields, options.estimator, options.text_features))


def _in_present_format(
    saved: dict[str, Any], project: Project, task_ids: list[int], unlabelled: set[int]
) -> dict[str, Any]:
    """Convert what version 0.1.0 saved: the first question's history, and its pool's size."""
    if "sample" in saved:
        return saved
    # Label Studio's ids only rise, so the tasks that were there then come first.
    sample = RandomSample.of(project, unlabelled.intersection(task_ids[: saved.get("pool_size")]))
    sample.spent = [task for task, _, is_random, _ in saved.get("trials", []) if not is_random]
    model = _FIRST_FORMAT_FIELD.sub(r"(\1, \2)", saved.get("model", ""))
    return {"sample": sample.model_dump(), "questions": [saved | {"model": model}]}

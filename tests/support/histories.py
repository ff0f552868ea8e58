"""Made-up pasts of a project, with the traces that Label Studio leaves of each step.

tests/e2e/test_past.py and test_review.py take the same steps on the real one.
"""

import random
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import NamedTuple

from label_ranker.label_studio import payloads
from label_ranker.labelling.origins import Origin, decision_mark
from tests.support.forms import made_up_task, result_of, with_slips

ADMIN, REVIEWER, PEOPLE = 1, 2, [3, 4, 5, 6]


class Fact(NamedTuple):
    """What an annotation really is. `voter` is None for an import that names nobody."""

    origin: Origin
    voter: int | None
    labels: dict


class History:
    def __init__(self, seed, questions, accuracy=0.8):
        self.pick, self.questions, self._accuracy = random.Random(seed), questions, accuracy
        self.tasks, self.truth, self.facts = {}, {}, {}
        self._ids, self._now = count(1), datetime(2027, 1, 1, tzinfo=UTC)

    def payloads(self):
        return [payloads.Task(**task) for task in self.tasks.values()]

    def facts_of(self, task_id):
        """Oldest first."""
        annotations = sorted(self.tasks[task_id]["annotations"], key=lambda a: a["updated_at"])
        return [self.facts[annotation["id"]] for annotation in annotations]

    def step(self):
        """Let something happen to one task."""
        steps = {
            self.import_task: 6,
            self.answer: 12,
            self.skip: 1,
            self.correct: 2,
            self.copy_prediction: 4,
            self.delete_predictions: 2,
            self.delete_annotation: 1,
            self.delete_task: 0.5,
            self.review: 1,
            self.decide: 1,
        }
        self._now += timedelta(minutes=1)
        [step] = self.pick.choices(list(steps), list(steps.values()))
        if step == self.import_task or not self.tasks:
            self.import_task(self.pick.choice([0, 0, 1, 2, 3]))
        else:
            step(self.tasks[self.pick.choice(list(self.tasks))])

    def import_task(self, votes):
        task_id, (text, truth) = next(self._ids), made_up_task(self.pick)
        times = {"created_at": self._now, "updated_at": self._now}
        task = {"id": task_id, "data": {"text": text}, "annotations": [], **times}
        self.tasks[task_id], self.truth[task_id] = task | {"is_labeled": False, "overlap": 1}, truth
        is_named, is_flagged = (self.pick.random() < 0.6 for _ in range(2))
        for person in self.pick.sample(PEOPLE, votes):
            fact = Fact(Origin.IMPORT, person if is_named else None, self._given(task))
            self._add(task, fact, completed_by=fact.voter or ADMIN, ground_truth=is_flagged)
        return self.tasks[task_id]

    def answer(self, task, person=None):
        person = person or self.pick.choice(PEOPLE)
        self._save(task, Fact(Origin.PERSON, person, self._given(task)))

    def skip(self, task):
        self._save(task, Fact(Origin.PERSON, self.pick.choice(PEOPLE), {}), was_cancelled=True)

    def review(self, task):
        self._save(task, Fact(Origin.REVIEWER, REVIEWER, self._given(task)))

    def decide(self, task, name=None):
        name = name or self.pick.choice(
            [name for name in self.questions if name not in ("sport", "food")]
        )
        fact = Fact(Origin.DECISION, ADMIN, {name: self.truth[task["id"]][name]})
        self._save(task, fact, import_id=decision_mark(name), lead_time=None)

    def correct(self, task):
        """Someone changes an annotation: their own, a machine's or another person's."""
        for annotation in task["annotations"][-1:]:
            fact = self.facts[annotation["id"]]
            is_nameless = fact.origin == Origin.IMPORT and not fact.voter
            was_corrected = any(a["updated_at"] > a["created_at"] for a in task["annotations"])
            if fact.origin == Origin.DECISION or is_nameless or was_corrected:
                return
            editor = self.pick.choice([*PEOPLE, REVIEWER])
            origin = Origin.REVIEWER if editor == REVIEWER else Origin.PERSON
            self.facts[annotation["id"]] = fact = Fact(origin, editor, self._given(task))
            annotation |= {"updated_at": self._now, "updated_by": editor, "lead_time": 5}
            annotation |= {"result": result_of(fact.labels, self.questions), "was_cancelled": False}
            task["updated_by"] = [{"user_id": editor}]

    def copy_prediction(self, task):
        fact = Fact(Origin.MACHINE, None, with_slips(self.truth[task["id"]], self.pick, 0.3))
        if self.pick.random() < 0.4 or not result_of(fact.labels, self.questions):
            fact = Fact(Origin.EMPTY_COPY, None, {})
        self._add(task, fact, completed_by=ADMIN, parent_prediction=next(self._ids))
        task["updated_by"] = [{"user_id": ADMIN}]

    def delete_predictions(self, task):
        for annotation in task["annotations"]:
            annotation["parent_prediction"] = None

    def delete_annotation(self, task):
        if task["annotations"]:
            task["annotations"].remove(self.pick.choice(task["annotations"]))
            task["updated_by"] = [{"user_id": ADMIN}]

    def delete_task(self, task):
        del self.tasks[task["id"]]

    def _given(self, task):
        return with_slips(self.truth[task["id"]], self.pick, self._accuracy)

    def _save(self, task, fact, **fields):
        by = {"completed_by": fact.voter, "updated_by": fact.voter, "lead_time": 3}
        self._add(task, fact, **by | fields)
        task["updated_by"] = [{"user_id": fact.voter}]

    def _add(self, task, fact, **fields):
        self._now += timedelta(milliseconds=1)
        result = result_of(fact.labels, [name for name in self.questions if name in fact.labels])
        times = {"created_at": self._now, "updated_at": self._now}
        task["annotations"].append({"id": next(self._ids), "result": result, **times, **fields})
        self.facts[task["annotations"][-1]["id"]] = fact

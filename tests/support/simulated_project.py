"""Project 7, ranked and reviewed by the real jobs' code, and labelled by a simulated annotator."""

import time
from itertools import islice

import numpy as np

from label_ranker.features.pipeline import Features
from label_ranker.insights.crowd import Annotator, CrowdReport
from label_ranker.insights.report import ProjectReport
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner
from label_ranker.worker.review_job import ReviewJob
from tests.support.stored import answer, task


def choices(name, classes, attributes=""):
    options = "".join(f'<Choice value="{each}"/>' for each in classes)
    return f'<Choices name="{name}" toName="t" {attributes}>{options}</Choices>'


class SimulatedProject:
    """`labels` has, for each question, what the annotator would say of each row of `X`."""

    def __init__(self, service, controls, X, labels, tasks=None, **options):
        self._service, self._store, self._X, self._labels = service, service.store, X, labels
        self._learners, self.size = LearnerCache(), 0
        self._store.projects.change(
            7,
            label_config=f'<View><Text name="t" value="$text"/>{controls}</View>',
            chosen_options={"estimator": "logistic"} | options,
            phase="live",
            is_loading=False,
        )
        # With the annotator's name known, a review has nothing to ask Label Studio.
        person = Annotator(id=1, name="one", votes=0, accepted=0, skips=0, seconds_a_task=None)
        self._store.reviews(7).save(
            report=ProjectReport(crowds=[CrowdReport(annotators=[person])]).model_dump()
        )
        self.grow_to(tasks or len(X))

    @property
    def record(self):
        return self._store.projects.get(7)

    @property
    def learner(self):
        return self._learners.get(self.record).knowing(self._store.snapshot(self.record))

    def grow_to(self, size):
        self._store.tasks(7).save([task(i) for i in range(self.size, size)])
        self._store.projects.change(7, task_total=size, tasks_encoded=size)
        self.size, features = size, Features(np.arange(size), self._X[:size])
        self._learners.put(ProjectLearner.of(self.record, features, is_complete=True))

    def label(self, task_ids, age=0.0):
        def annotation(i):
            given = {name: labels[i] for name, labels in self._labels.items()}
            return answer(i, 1, "")._replace(labels=given, given_at=time.time() - age)

        self._store.tasks(7).save([task(i, "some text", annotation(i)) for i in task_ids])

    def label_in_our_order(self, count, batch=20):
        slots = self._store.slots(7)
        for done in range(0, count, batch):
            learner, size = self.learner, min(batch, count - done)
            mixed = learner.mix_in_randoms(slots, learner.rank(size), ahead=())
            placed = dict(islice(mixed.items(), size))
            slots.append(list(placed))
            slots.mark_random(placed)
            self.label(placed)

    def review(self):
        while ReviewJob(self._service, self._learners)(7):
            pass

    def true_accuracy(self, name, among=lambda label: True):
        """On the unlabelled tasks, against what the annotator would say."""
        learner, labels = self.learner, self._labels[name]
        left = [
            i for i in range(self.size) if i not in learner.snapshot.answered and among(labels[i])
        ]
        guesses = learner.guesses(left)
        return np.mean([guesses[i][name].label == labels[i] for i in left])

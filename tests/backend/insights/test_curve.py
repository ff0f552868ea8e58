"""A project's learning curve, as its labels, its options and its pool change."""

import json

import numpy as np
import pytest

from label_ranker.features.pipeline import Features
from label_ranker.insights.curve.tracker import CurveTracker
from label_ranker.ordering.learner_cache import ProjectLearner
from tests.support.crowds import features_of
from tests.support.stored import answer, task

TRUTH = np.random.default_rng(0).integers(2, size=900)
X = features_of(TRUTH, apart=6)


@pytest.fixture
def follow(service, project):
    """Reviews the project as it now is. Every third task went out at random."""
    saved = {}

    def review(labelled, pool=400, estimator="logistic", flips=False):
        service.store.projects.change(7, chosen_options={"estimator": estimator})
        project, tasks = service.store.projects.get(7), service.store.tasks(7)
        tasks.delete(tasks.ids())
        tasks.save(
            [task(i, "t", answer(i, 1, "ab"[i % 2 if flips else TRUTH[i]])) for i in labelled]
        )
        learner = ProjectLearner.of(project, Features(np.arange(pool), X[:pool]), is_complete=True)
        learner = learner.knowing(service.store.snapshot(project))
        tracker = CurveTracker(saved, project, learner, set(range(0, pool, 3)))
        while tracker.is_behind:
            tracker.catch_up()
        saved.update(json.loads(json.dumps(tracker.saved)))
        return tracker.learnings()[0]

    return review


def test_a_deleted_label_costs_nothing_and_new_ones_are_still_tried(follow):
    first = follow(range(120))
    later = follow([*range(2, 120), *range(120, 150)])
    assert first.advice == later.advice == "gains are small"
    assert later.accuracy.tasks > first.accuracy.tasks


def test_labels_that_are_made_anew_are_judged_anew(follow):
    assert follow(range(1, 150)).has_learnt
    assert follow([1]).accuracy is None
    again = follow(range(200, 300), flips=True)
    assert (again.has_learnt, again.accuracy.labels) == (False, 100)


def test_another_estimator_does_not_inherit_the_curve(follow):
    assert follow(range(120)).accuracy.low > 0.85
    assert follow(range(120), estimator="DummyClassifier").accuracy.high < 0.85


def test_a_large_import_takes_the_verdict_back_until_the_new_pool_is_sampled(follow):
    assert follow(range(120)).advice == "gains are small"
    grown = follow(range(120), pool=900)
    assert (grown.advice, grown.accuracy) == ("keep going", None)

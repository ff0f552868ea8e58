"""A cached learner never works by an option's old value."""

import numpy as np

from label_ranker.features.pipeline import Features
from label_ranker.options.table import OPTIONS, Options, Stale
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner
from tests.support.crowds import features_of
from tests.support.stored import answer, encoded_of, task

FEATURES = Features(np.arange(30), features_of(np.arange(30) % 2))


def test_a_new_random_share_keeps_only_the_features(service, project):
    learners = LearnerCache()
    learners.put(ProjectLearner.of(project, FEATURES, is_complete=True))
    assert learners.get(service.store.projects.get(7))

    service.store.projects.change(7, chosen_options=project.chosen_options | {"random_share": 0.3})

    assert learners.get(service.store.projects.get(7)) is None
    assert learners.get(service.store.projects.get(7), may_lack=Stale.ORDER).features is FEATURES


def test_nothing_is_made_from_an_option_that_does_not_make_it_stale(service, project, monkeypatch):
    service.store.tasks(7).save([task(i, f"t{i}", answer(i, 1, "ab"[i % 2])) for i in range(6)])
    snapshot, read = service.store.snapshot(project), set()

    def noting(options, name):
        read.add(name)
        return object.__getattribute__(options, name)

    monkeypatch.setattr(Options, "__getattribute__", noting, raising=False)
    encoded_of(service, project).features()
    for_features = read & OPTIONS.keys()
    learner = ProjectLearner.of(project, FEATURES, is_complete=True).knowing(snapshot)
    learner.models.prepare()
    learner.prelabels(dict.fromkeys(learner.rank(3), False))
    assert learner.random_share

    assert "text_features" in for_features
    assert "random_share" in read
    assert min(OPTIONS[name].stale for name in for_features) == Stale.FEATURES
    assert min(OPTIONS[name].stale for name in read & OPTIONS.keys()) == Stale.ORDER

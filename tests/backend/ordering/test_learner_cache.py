"""A prepared ranker never works by an option's old value."""

from types import SimpleNamespace

import numpy as np
import pytest

from label_ranker.features.pipeline import Features
from label_ranker.learning.snapshot import Work
from label_ranker.options.ranking import Method
from label_ranker.options.table import Options
from label_ranker.ordering.learner_cache import ProjectRanker, Rankers
from tests.support.crowds import features_of
from tests.support.stored import answer, task
from tests.support.stored import features_of as stored_features

FEATURES = Features(np.arange(30), features_of(np.arange(30) % 2), True)


def test_a_new_random_share_needs_no_restart(service, project):
    rankers = Rankers()
    rankers.put(7, ProjectRanker(project, FEATURES, is_complete=True))
    assert rankers.get(service.store.projects.get(7))

    service.store.projects.change(7, chosen_options=project.chosen_options | {"random_share": 0.3})

    assert rankers.get(service.store.projects.get(7)) is None


@pytest.mark.filterwarnings("ignore:Pydantic serializer")  # "changed" is not of every type.
def test_a_ranker_outlives_a_change_only_to_options_that_it_never_reads(
    service, project, monkeypatch
):
    def with_changed(name):
        options = project.options.model_copy(update={name: "changed"})
        return SimpleNamespace(
            connected_at=project.connected_at, config=project.config, options=options
        )

    ranker = ProjectRanker(project, FEATURES, is_complete=True)
    outlived = {name for name in Options.model_fields if ranker.suits(with_changed(name))}
    service.store.tasks(7).save([task(i, f"t{i}", answer(i, 1, "ab"[i % 2])) for i in range(6)])
    work, read = Work(service.store, project), set()

    def noting(options, name):
        read.add(name)
        return object.__getattribute__(options, name)

    monkeypatch.setattr(Options, "__getattribute__", noting, raising=False)
    stored_features(service, project)
    ranker = ProjectRanker(project, FEATURES, is_complete=True)
    ranker.prepare()
    ranker.prelabels(work, dict.fromkeys(ranker.best(work, 3, chosen=()), False))
    assert ranker.random_share

    assert {"random_share", "text_features", "strategy"} <= read
    assert "target" in outlived
    assert not outlived & read


@pytest.mark.parametrize("name", Method.model_fields)
def test_each_option_of_the_method_reaches_the_ranking_and_renews_the_ranker(project, name):
    changed = project.options.model_copy(update={name: "changed"})
    assert name in changed.arguments
    assert not changed.ranks_like(project.options)

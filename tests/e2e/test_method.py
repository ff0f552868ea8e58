"""The papers' options in a live project."""

import numpy as np

from label_ranker.features.tables.columns import split_columns
from ranked_batch import rank
from tests.support.examples import table, texts


def test_a_project_is_served_in_the_order_that_python_gives_for_the_same_names(new_project, people):
    method = {
        "strategy": "ranked-batch",
        "estimator": "rocchio",
        "score": "entropy",
        "similarity": "manhattan",
        "alpha": 0.1,
        "cold_start": 0.2,
    }
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in method.items()]
    project = new_project(table(50))
    project.connect("--retrain", "manual", "--random-share", "0", *flags)
    shown = project.backend.service.store.tasks(project.id).shown_values()
    ids, X = np.array(list(shown)), split_columns(list(shown.values())).table
    y = np.full(len(ids), -1)
    assert project.queue() == ids[rank(X, y, **method).indices].tolist()

    labelled = np.isin(ids, [project.label_next(people[0]) for _ in range(12)])
    project.cli("retrain", "--wait")

    y[labelled] = np.unique([project.truth[i] for i in ids[labelled]], return_inverse=True)[1]
    held, *rest = project.queue()
    expected = rank(X, y, chosen=np.flatnonzero(ids == held), **method)
    assert rest == ids[expected.indices].tolist()
    assert people[1].next_task(project.id)["id"] == held


def test_a_classifier_that_refuses_the_data_is_named_and_ranking_goes_on(new_project, people):
    project = new_project(texts(40))
    printed = project.connect("--estimator=GaussianNB", "--text-features=tfidf", "--alpha=speed")
    assert "alpha speed has no effect" in printed
    before = project.queue()

    labelled = [project.label_next(people[0]) for _ in range(6)]
    project.settle()

    assert "GaussianNB() cannot use this data" in project.cli("status")
    assert project.queue() != [task_id for task_id in before if task_id not in labelled]
    project.connect("--estimator=gaussian-nb")
    assert "cannot use" not in project.cli("status")
    assert "choose one of 'auto', 'knn'" in project.cli("connect", "--estimator=nb", succeeds=False)

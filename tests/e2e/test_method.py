"""The papers' options in a live project."""

import numpy as np
import pandas as pd

from label_ranker import Learner
from label_ranker.demo.data import FIELD
from label_ranker.features.tables.splitting import split_cells
from ranked_batch import rank
from tests.support.examples import table, texts
from tests.support.live import run_cli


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
    ids, X = np.array(list(shown)), split_cells(list(shown.values())).table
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


def test_the_same_tasks_and_labels_give_one_order_live_from_a_file_and_from_python(
    new_project, people, tmp_path
):
    examples, labelled = texts(300), range(0, 300, 12)
    project = new_project(examples)
    task_ids = list(project.truth)
    learner = Learner([{FIELD: text} for text in examples.items], examples.label_config)
    rows = pd.DataFrame({"text": examples.items, "label": ""})
    for position in labelled:
        # Some of the labels are slips.
        label = rows.loc[position, "label"] = examples.labels[position + (position % 60 == 0)]
        people[position % 5].submit(task_ids[position], label)
        learner.teach(position, {learner.config.questions[0].name: label})
    rows.rename_axis("id").to_csv(tmp_path / "tasks.csv")

    project.connect("--retrain", "manual", "--random-share", "0")
    run_cli({}, "rank", tmp_path / "tasks.csv", "--output", tmp_path / "ranked.csv")

    order = learner.rank()
    assert len(order) == 275
    assert project.queue() == [task_ids[position] for position in order]
    assert pd.read_csv(tmp_path / "ranked.csv")["id"].tolist()[:275] == order

"""One row a task, with its data and its label, read afresh from Label Studio."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import pandas as pd

from label_ranker.connecting import known_project
from label_ranker.features.encoders import Encoders
from label_ranker.features.matrix import features_without_saving
from label_ranker.files.table import Table
from label_ranker.label_studio.config import read_config
from label_ranker.options import Options
from label_ranker.ranker import model_labels
from label_ranker.service import Service
from label_ranker.sync import read_task
from label_ranker.votes import find_consensus, latest_votes, truths

Record = dict[str, Any]
Progress = Callable[[int, int], None]
_OWN_COLUMNS = ("task_id", "label", "confidence", "source", "votes", "answers")


def export_records(
    service: Service, project_id: int, *, with_model: bool, progress: Progress
) -> list[Record]:
    remote = service.label_studio.project(project_id)
    config, known = read_config(remote.label_config), known_project(service, remote)
    data, tasks = {}, []
    for task in service.label_studio.all_tasks(project_id):
        data[task.id] = task.data
        tasks.append(read_task(task, config))
        progress(len(tasks), remote.task_number)
    answers = sorted((a for task in tasks for a in task.answers), key=lambda a: (a.given_at, a.id))
    opinions = service.store.reviews(project_id).opinions() if known else None
    found, certain = find_consensus(answers, opinions=opinions), truths(answers)
    verdicts = {
        task_id: (
            label,
            found.confidences[task_id],
            "ground truth" if task_id in certain else "votes",
        )
        for task_id, label in found.labels.items()
    }
    if with_model:
        options = known.options if known else Options()
        shown = {task.id: task.shown for task in tasks if task.shown}
        encoders = Encoders(service.settings.text_model)
        features = features_without_saving(service.store, encoders, project_id, options, shown)
        guesses = model_labels(features, options, found.labels, found.confidences)
        verdicts = {task_id: (*guess, "model") for task_id, guess in guesses.items()} | verdicts

    names = service.label_studio.names({a.annotator for a in answers if a.annotator})
    votes = defaultdict(list)
    for (task_id, voter), vote in latest_votes(answers).items():
        votes[task_id].append({"annotator": names.get(voter), "label": vote.label})
    records = []
    for task_id, fields in data.items():
        label, confidence, source = verdicts.get(task_id, (None, None, None))
        values = (
            task_id,
            label,
            confidence and round(confidence, 4),
            source,
            len(votes[task_id]),
            votes[task_id],
        )
        records.append(dict(zip(_OWN_COLUMNS, values, strict=True)) | {"data": fields})
    return records


def as_table(records: list[Record]) -> Table:
    """A data field that has the name of one of our columns gets `data.` before it."""
    fields = dict.fromkeys(field for record in records for field in record["data"])
    columns = {name: [record[name] for record in records] for name in _OWN_COLUMNS}
    columns["answers"] = [answers or None for answers in columns["answers"]]
    shown = {}
    for field in fields:
        name = field
        while name.casefold() in columns or (name != field and name in fields) or name in shown:
            name = f"data.{name}"
        shown[name] = [record["data"].get(field) for record in records]
    task_ids = columns.pop("task_id")
    columns = {"task_id": task_ids, **shown, **columns}
    cells = pd.DataFrame(columns, index=task_ids, dtype=object)
    return Table(
        "The project", cells, list(columns), "task", records=records, records_are_tasks=True
    )

"""One row a task, with its data and its label, read afresh from Label Studio."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from label_ranker.connecting import known_project
from label_ranker.errors import NoModelYet, Problem
from label_ranker.features.kept import Kept
from label_ranker.features.matrix import FeatureMaker
from label_ranker.files.table import Table
from label_ranker.label_studio.client import LabelStudio
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.questions import Label, Question
from label_ranker.labelling.reading import ReadTask, read_task
from label_ranker.options import Options
from label_ranker.ranker import Guesses, Ranker
from label_ranker.service import Service
from label_ranker.steps import Progress
from label_ranker.votes import Agreed

Record = dict[str, Any]
_COLUMNS = ("label", "confidence", "source", "votes", "answers")


def export_records(
    service: Service, project_id: int, *, with_model: bool, progress: Progress
) -> list[Record]:
    """With several questions, each of `_COLUMNS` holds an object with an entry for each."""
    remote = service.label_studio.project(project_id)
    known = known_project(service, remote)
    options = known.options if known else Options()
    config = options.config(remote.label_config)
    if not config.questions:
        raise Problem(
            "This config has no Choices, Taxonomy, Rating or text Labels question, so there is no "
            "consensus to export. Label Studio's own Export has every annotation."
        )
    source = (
        known.copied_version
        if known
        else remote.model_version
        if remote.show_collab_predictions
        else None
    )
    has_prelabels = bool(source or (known and (known.shows_prelabels or known.prelabels_were_on)))
    data, tasks = {}, []
    for task in LabelStudio(service.session, with_predictions=has_prelabels).all_tasks(project_id):
        data[task.id] = task.data
        tasks.append(read_task(task, config, source))
        progress(len(tasks), remote.task_number)
    answers = sorted((a for task in tasks for a in task.answers), key=lambda a: (a.given_at, a.id))
    opinions = service.store.reviews(project_id).opinions() if known else {}
    agreed = {q: Agreed(answers, q, opinions=opinions.get(q.name)) for q in config.questions}
    guesses = _guesses(service, project_id, config, options, tasks, agreed) if with_model else {}
    names = service.label_studio.names({a.annotator for a in answers if a.annotator})
    cells = {q.name: _cells(each, list(data), guesses, names) for q, each in agreed.items()}

    def record(task_id: int) -> Record:
        if len(cells) == 1:
            return cells[config.questions[0].name][task_id]
        return {column: {q: of[task_id][column] for q, of in cells.items()} for column in _COLUMNS}

    return [{"task_id": task_id, **record(task_id), "data": data[task_id]} for task_id in data]


def _guesses(
    service: Service,
    project_id: int,
    config: LabellingConfig,
    options: Options,
    tasks: list[ReadTask],
    agreed: Mapping[Question, Agreed],
) -> Guesses:
    shown = {task.id: dict(task.shown) for task in tasks if task.shown}
    attached = {name: content for task in tasks for name, content in task.attachments.items()}
    kept = Kept(service.store, project_id)
    features = (
        FeatureMaker(service)
        .encode(config, options.text_features, shown, lambda _: attached, kept)
        .features()
    )
    guesses = Ranker(features, config, options).guesses(lambda q: agreed[q].training, shown)
    if not guesses:
        raise NoModelYet
    return guesses


def _cells(
    agreed: Agreed, task_ids: list[int], guesses: Guesses, names: Mapping[int, str]
) -> dict[int, Record]:
    question, votes = agreed.question, defaultdict(list)
    for (task_id, voter), vote in agreed.votes.items():
        given = {
            "annotator": names.get(voter),
            "label": question.exported(vote.labels[question.name]),
        }
        votes[task_id].append(
            given | ({"accepted": True} if question.name in vote.accepted else {})
        )

    def verdict(task_id: int) -> tuple[Label, float | None, str | None]:
        if task_id in agreed.labels:
            label, confidence = agreed.labels[task_id], agreed.found.confidences[task_id]
            source = "ground truth" if task_id in agreed.truths else "votes"
        elif question.name in guesses.get(task_id, ()):
            (label, confidence, *_), source = guesses[task_id][question.name], "model"
        else:
            return None, None, None
        return question.exported(label), round(confidence, 4), source

    return {
        i: dict(zip(_COLUMNS, (*verdict(i), len(votes[i]), votes[i]), strict=True))
        for i in task_ids
    }


def as_table(records: list[Record]) -> Table:
    """A data field that has the name of one of our columns gets `data.` before it."""
    ours = {name: [record[name] for record in records] for name in _COLUMNS}
    if records and isinstance(questions := records[0]["votes"], dict):
        ours = {
            f"{q}.{name}": [cell[q] for cell in ours[name]] for q in questions for name in _COLUMNS
        }
    columns = {"task_id": [record["task_id"] for record in records]}
    fields = dict.fromkeys(field for record in records for field in record["data"])
    taken = {name.casefold() for name in (*columns, *ours)}
    for field in fields:
        name = field
        while name.casefold() in taken or name in columns or (name != field and name in fields):
            name = f"data.{name}"
        columns[name] = [record["data"].get(field) for record in records]
    for name, cells in ours.items():
        columns[name] = [cell or None for cell in cells] if name.endswith("answers") else cells
    frame = pd.DataFrame(columns, index=columns["task_id"], dtype=object)
    return Table(
        "The project", frame, list(columns), "task", records=records, records_are_tasks=True
    )

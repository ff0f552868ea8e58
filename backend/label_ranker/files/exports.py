"""What is particular to Label Studio's exports: annotations, votes and bookkeeping."""

from dataclasses import replace
from typing import Any

import pandas as pd

from label_ranker.errors import Problem
from label_ranker.files.rank_column import rank_columns
from label_ranker.files.table import Table, as_text
from label_ranker.labelling.answers import GivenAnswer
from label_ranker.labelling.questions import Choices
from label_ranker.votes import Agreed

# The CSV and JSON-MIN exports have a row for each annotation, with these columns.
_ALWAYS_ADDED = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_SOMETIMES_ADDED = ("agreement", "history")

Names = tuple[str, ...]


def task_rows(name: str, tasks: list[dict[str, Any]]) -> tuple[list[dict[str, Any]], Names, Names]:
    """A row for each task of a full export, and the columns of its answers and bookkeeping."""
    annotations = [
        (row, annotation)
        for row, task in enumerate(tasks)
        for annotation in _annotations(task)
        if not _is_skip(annotation)
    ]
    annotations.sort(key=lambda pair: as_text(pair[1].get("updated_at")))
    regions = [region for _, given in annotations for region in _objects(given.get("result"))]
    questions = tuple(
        dict.fromkeys(as_text(region.get("from_name")) for region in regions if _choices(region))
    )
    if regions and not questions:
        raise Problem(f"The annotations in {name} answer no Choices question, as labels must.")
    labels = {
        question: _consensus(
            [
                (row, as_text(given.get("completed_by")), _answer(question, given.get("result")))
                for row, given in annotations
            ]
        )
        for question in questions
    }
    id_column = "task_id" if any("id" in task["data"] for task in tasks) else "id"
    rows = [
        ({id_column: task["id"]} if "id" in task else {})
        # Label Studio's CSV export settles a clash of names in the same way.
        | {f"_data_{key}" if key in labels else key: value for key, value in task["data"].items()}
        | {question: labels[question].get(row) for question in questions}
        for row, task in enumerate(tasks)
    ]
    return rows, questions, (id_column,) if any("id" in task for task in tasks) else ()


def with_export_roles(table: Table) -> Table:
    """Mark the answers and the bookkeeping, if this is a CSV or JSON-MIN export."""
    if not _has_annotation_rows(table):
        return table
    text = table.text
    added = tuple(name for name in (*_ALWAYS_ADDED, *_SOMETIMES_ADDED) if name in text)
    is_filled = text.drop(columns=[*added, *rank_columns(table)]) != ""
    is_annotation = text["annotation_id"] != ""
    # Nothing marks an answer's column, but tasks that nobody has annotated leave it empty.
    is_answer = is_filled[is_annotation].mean() - is_filled[~is_annotation].mean() > 0.5
    is_answer |= is_filled[is_annotation].any() & (is_filled[~is_annotation].mean() == 0)
    return replace(table, questions=tuple(is_answer.index[is_answer]), bookkeeping=added)


def one_label_a_task(table: Table, labels: pd.Series) -> pd.Series:
    """The labels of the rows that stand for a task: all, unless rows are annotations."""
    if not _has_annotation_rows(table):
        return labels
    text = table.text
    # The CSV export writes a data field named id over the task's own, so ids can repeat.
    varying = {*table.bookkeeping, *table.questions, *rank_columns(table), labels.name} - {"id"}
    same = [text[name] for name in text if name not in varying]
    first_rows = text.index.to_series().groupby(same, sort=False).transform("first")
    votes = pd.concat([first_rows, text["annotator"], labels], axis="columns")
    oldest_first = text["updated_at"].sort_values(kind="stable").index
    agreed = _consensus(votes.loc[oldest_first].to_numpy().tolist())
    rows = first_rows.unique()
    return pd.Series([agreed.get(row, "") for row in rows], rows, dtype=object)


def skipped_rows(table: Table) -> pd.Index:
    """The tasks of a full export that have a skip. The other exports hold no skips."""
    tasks = table.records if table.records and table.records_are_tasks else []
    places = [at for at, task in enumerate(tasks) if any(map(_is_skip, _annotations(task)))]
    return table.cells.index[places]


def _annotations(task: dict[str, Any]) -> list[dict[str, Any]]:
    return _objects(task.get("annotations", task.get("completions")))


def _is_skip(annotation: dict[str, Any]) -> bool:
    return bool(annotation.get("was_cancelled") or annotation.get("skipped"))


def _has_annotation_rows(table: Table) -> bool:
    return set(_ALWAYS_ADDED) <= set(table.cells)


def _consensus(votes: list[tuple[int, str, str]]) -> dict[int, str]:
    """Each row's label from its (row, person, label) votes, oldest first."""
    people: dict[str | int, int] = {}
    answers = [
        # Votes with no name are taken to come from different people.
        GivenAnswer(row, at, voter, voter, {"": label} if label else {}, False, 0)
        for at, (row, person, label) in enumerate(votes, start=1)
        for voter in [people.setdefault(person or at, at)]
    ]
    return Agreed(answers, Choices("")).labels


def _answer(question: str, result: Any) -> str:
    if label := Choices(question).label(result):
        return str(label)
    # Several choices are passed on, to be refused if this question is the label.
    asked = (region for region in _objects(result) if region.get("from_name") == question)
    return as_text(next(filter(None, map(_choices, asked)), None))


def _choices(region: dict[str, Any]) -> Any:
    value = region.get("value")
    return value.get("choices") if isinstance(value, dict) else None


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

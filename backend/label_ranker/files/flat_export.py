"""What is particular to Label Studio's exports: annotations, votes and bookkeeping."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from label_ranker.errors import Problem
from label_ranker.files.file_table import FileTable
from label_ranker.files.full_export import (
    answered_regions,
    answers_in,
    is_skip,
    questions_in,
    saved_annotations,
)
from label_ranker.files.rank_column import rank_columns
from label_ranker.files.read_options import ReadOptions
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.origins import COPIES
from label_ranker.questions import Choices

# The CSV and JSON-MIN exports have a row for each annotation, with these columns.
_ALWAYS_ADDED = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_SOMETIMES_ADDED = ("agreement", "history")

Names = tuple[str, ...]


class Rows(NamedTuple):
    """A JSON file's rows, and in an export the columns of its answers and bookkeeping."""

    rows: list[dict[str, Any]]
    questions: Names = ()
    bookkeeping: Names = ()
    notes: tuple[str, ...] = ()


def task_rows(name: str, tasks: list[dict[str, Any]], options: ReadOptions) -> Rows:
    """A row for each task of a full export, with people's consensus on each question."""
    questions = questions_in(tasks, options.label_column)
    wants_answers = not options.no_labels and options.label_column is None
    if wants_answers and not questions and any(answered_regions(tasks)):
        raise Problem(
            f"The annotations in {name} answer no Choices question, Taxonomy or Rating, as labels "
            "must. Add --no-labels to rank all of its tasks by coverage."
        )
    answers = answers_in(name, tasks, questions, options)
    labels = {question.name: QuestionConsensus(answers, question).labels for question in questions}
    copies = sum(answer.origin in COPIES for answer in answers)
    notes = (f"Annotations that a machine made are no labels: {copies:,}.",) if copies else ()
    id_column = "task_id" if any("id" in task["data"] for task in tasks) else "id"
    rows = [
        ({id_column: task["id"]} if "id" in task else {})
        # Label Studio's CSV export settles a clash of names in the same way.
        | {f"_data_{key}" if key in labels else key: value for key, value in task["data"].items()}
        | {question: agreed.get(row) for question, agreed in labels.items()}
        for row, task in enumerate(tasks)
    ]
    bookkeeping = (id_column,) if any("id" in task for task in tasks) else ()
    return Rows(rows, tuple(labels), bookkeeping, notes)


def with_export_roles(table: FileTable) -> FileTable:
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


def one_label_a_task(table: FileTable, labels: pd.Series) -> pd.Series:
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


def skipped_rows(table: FileTable) -> pd.Index:
    """The tasks of a full export that have a skip. The other exports hold no skips."""
    tasks = table.records if table.records and table.records_are_tasks else []
    places = [at for at, task in enumerate(tasks) if any(map(is_skip, saved_annotations(task)))]
    return table.cells.index[places]


def _has_annotation_rows(table: FileTable) -> bool:
    return set(_ALWAYS_ADDED) <= set(table.cells)


def _consensus(votes: list[tuple[int, str, str]]) -> dict[int, str]:
    """Each row's label from its (row, person, label) votes, oldest first."""
    people: dict[str | int, int] = {}
    answers = [
        # Votes with no name are taken to come from different people.
        ReadAnnotation(row, at, voter, voter, {"": label} if label else {}, False, 0)
        for at, (row, person, label) in enumerate(votes, start=1)
        for voter in [people.setdefault(person or at, at)]
    ]
    return QuestionConsensus(answers, Choices("")).labels

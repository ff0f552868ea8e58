"""Knows Label Studio's CSV and JSON-MIN exports, which have a row for each annotation."""

from dataclasses import replace

import pandas as pd

from label_ranker.files.file_table import FileTable
from label_ranker.files.rank_column import rank_columns
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.questions import Choices

# The columns that Label Studio adds to the tasks' own.
_ALWAYS_ADDED = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time")
_SOMETIMES_ADDED = ("agreement", "history")


def with_export_roles(table: FileTable) -> FileTable:
    """Mark the columns of labels and of bookkeeping, if the table is such an export."""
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
    """Give each task's label, by its first row. In such an export, its rows vote."""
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


def _has_annotation_rows(table: FileTable) -> bool:
    return set(_ALWAYS_ADDED) <= set(table.cells)


def _consensus(votes: list[tuple[int, str, str]]) -> dict[int, str]:
    """Settle each row's label from its (row, person, label) votes, which come oldest first."""
    people: dict[str | int, int] = {}
    annotations = []
    for at, (row, person, label) in enumerate(votes, start=1):
        # Votes with no name are taken to come from different people.
        voter, labels = people.setdefault(person or at, at), {"": label} if label else {}
        annotations.append(ReadAnnotation(row, at, voter, voter, labels, is_skip=False, given_at=0))
    return QuestionConsensus(annotations, Choices("")).labels

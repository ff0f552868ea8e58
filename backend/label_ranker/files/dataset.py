"""Makes of a user's file what the commands work on: tasks, labels and fields to rank by."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from label_ranker.base.plurals import counted
from label_ranker.features.tables.splitting import SplitCells
from label_ranker.files.feature_columns import blank_rows, feature_columns, split_features, unnested
from label_ranker.files.file_table import FileTable, listed, quoted
from label_ranker.files.flat_export import one_label_a_task
from label_ranker.files.labels import find_label_column, read_classes
from label_ranker.files.opening import read_table
from label_ranker.files.read_options import ReadOptions
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import TABLE
from label_ranker.labelling.fields import Field
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.questions import Choices


@dataclass(frozen=True)
class LabelledRows:
    """Each task's cells and class ('' if it has none), indexed by the task's row in `table`."""

    table: FileTable
    text: pd.DataFrame
    label_column: str | None
    labels: pd.Series
    notes: list[str]


@dataclass(frozen=True)
class Dataset(LabelledRows):
    """Labelled rows with the fields to rank them by. `blank` tasks have a value in none."""

    split: SplitCells
    ignored: list[str]
    blank: pd.Index

    @property
    def classes(self) -> list[str]:
        """The names of the classes, sorted."""
        return sorted(set(self.labels) - {""})

    @property
    def class_numbers(self) -> NDArray[np.intp]:
        """Each task's place in `classes`, or -1."""
        return np.asarray(pd.Index(self.classes, dtype=object).get_indexer(self.labels), np.intp)

    @property
    def rows(self) -> NDArray[np.intp]:
        """Each task's position, which is its id for a `Learner`."""
        return np.arange(len(self.labels))

    @property
    def config(self) -> LabellingConfig:
        """The config that the file stands for: one choice, about whatever its columns hold."""
        return LabellingConfig((Choices("label"),), unlearnt=(), fields=(Field("row", TABLE),))

    @property
    def snapshot(self) -> LabelSnapshot:
        """The tasks' labels and skips, for a `Learner`."""
        labels = {row: {"label": label} for row, label in enumerate(self.labels.tolist()) if label}
        skipped = self.labels.index.get_indexer(self.skipped).tolist()
        return LabelSnapshot.of_labels(self.config, labels, skipped)

    @property
    def unlabelled(self) -> pd.Index:
        """The tasks that have no label."""
        return self.labels.index[self.labels == ""]

    @property
    def skipped(self) -> pd.Index:
        """The tasks that someone has skipped and nobody has labelled."""
        return self.unlabelled[self.unlabelled.isin(self.table.skipped)]

    def summary(self) -> list[str]:
        """Say what was read, for the user to check."""
        if self.label_column is None:
            labels = "no label column (see --label-column)"
        else:
            labels = (
                f"{(self.labels != '').sum():,} labelled in {quoted(self.label_column)} with "
                f"{counted(len(self.classes), 'class')}"
            ) + (f" ({listed(self.classes, 5)})" if self.classes else "")
        rows = counted(len(self.table.cells), "row")
        if len(self.labels) < len(self.table.cells):
            rows = f"{counted(len(self.labels), 'task')} in {rows}"
        layout, numbers = self.split.layout, self.split.numbers
        roles = {
            "Text": layout.text_fields,
            "Numbers": list(numbers),
            "Categories": [name for name in layout.table_fields if name not in numbers],
            "Ignored": self.ignored,
        }
        return [
            f"{self.table.name}: {rows}, {labels}.",
            " ".join(f"{role}: {listed(names)}." for role, names in roles.items() if names),
            *self.notes,
        ]


def read_labelled_rows(path: Path, options: ReadOptions) -> LabelledRows:
    """Read a file's tasks and their labels, whatever its other columns hold."""
    table = read_table(path, options)
    text = unnested(table, options)
    label_column = find_label_column(table, text, options)
    values = text[label_column] if label_column is not None else pd.Series("", text.index)
    row_labels, label_notes = read_classes(table, values, options)
    labels = one_label_a_task(table, row_labels)
    return LabelledRows(
        table, text.loc[labels.index], label_column, labels, [*table.notes, *label_notes]
    )


def read_dataset(path: Path, options: ReadOptions) -> Dataset:
    """Read a file's tasks and their labels, and choose the fields to rank by."""
    tasks = read_labelled_rows(path, options)
    is_labelled = (tasks.labels != "").rename(tasks.label_column)
    frame = feature_columns(tasks.table, tasks.text, is_labelled, options)
    split, notes = split_features(tasks.table, frame, options)
    ignored = [name for name in tasks.text if name not in frame and name != tasks.label_column]
    shared: dict[str, Any] = vars(tasks) | {"notes": tasks.notes + notes}
    return Dataset(**shared, split=split, ignored=ignored, blank=blank_rows(frame))

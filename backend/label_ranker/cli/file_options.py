"""The FILE argument and the options that say how to read it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from label_ranker.errors import Problem

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset


@dataclass(frozen=True)
class Source:
    """A user's file, and how to read it."""

    path: Path
    label_column: str
    text_features: str

    def load(self, need_labels: bool) -> "Dataset":
        import numpy as np
        import pandas as pd

        from label_ranker.features.columns import split_columns
        from label_ranker.features.encoders import Encoders
        from label_ranker.features.matrix import join_text_and_table
        from label_ranker.files.dataset import Dataset
        from label_ranker.settings import load_settings

        cells = pd.read_csv(self.path, dtype=object, na_filter=False)
        if self.label_column not in cells:
            raise Problem(f"{self.path.name} has no column named {self.label_column!r}.")
        labels = cells.pop(self.label_column)
        y, classes = pd.factorize(labels.where(labels != ""), sort=True)
        if need_labels and not len(classes):
            raise Problem(f"{self.path.name} has no labelled rows.")
        columns = split_columns(cells.to_dict("records"))
        X = columns.table
        if any(columns.texts):
            encoder, _ = Encoders(load_settings().text_model).choose(self.text_features)
            texts = encoder.matrix(encoder.encode(columns.texts))
            X = join_text_and_table(texts, columns, list(range(len(y))))
        return Dataset(X, y.astype(np.intp), list(classes))


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add FILE and its options, and pass them to the command as one `source`."""

    @click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
    @click.option("--label-column", default="label")
    @click.option("--text-features", type=click.Choice(["sentences", "tfidf"]), default="sentences")
    @wraps(command)
    def with_source(file: Path, label_column: str, text_features: str, **others: Any) -> None:
        command(source=Source(file, label_column, text_features), **others)

    return with_source

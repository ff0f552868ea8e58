"""Lets a command choose rows by their labels, and encode only those."""

from dataclasses import replace

from label_ranker.cli.file_options import Source
from label_ranker.files.contents import Contents
from label_ranker.files.dataset import make_dataset
from ranked_batch.arrays import Matrix, Rows


def class_numbers(contents: Contents) -> Rows:
    return make_dataset(contents, encoder=None, on_progress=lambda done, total: None).y


def features_of(source: Source, contents: Contents, rows: Rows) -> Matrix:
    """A whole file's sentence vectors can take minutes. TF-IDF needs it all, for its weights."""
    if source.text_features == "tfidf":
        return source.encode(contents).X[rows]
    texts = [contents.columns.texts[row] for row in rows]
    columns = replace(contents.columns, table=contents.columns.table[rows], texts=texts)
    return source.encode(replace(contents, labels=contents.labels.iloc[rows], columns=columns)).X

"""The data sets of the savings protocol, as features and class numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from platformdirs import user_cache_path
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from benchmarks.matrices import matrix_of
from label_ranker.base.settings import Settings
from label_ranker.features.texts.sentences import SentenceEncoder
from ranked_batch.arrays import Floats, Rows, sample_rows

CACHE = user_cache_path("label-ranker") / "savings"
MOST_ROWS = 7_000


@dataclass(frozen=True)
class DataSet:
    file: str
    most_rows: int = MOST_ROWS
    emotion: str | None = None  # If given, the classes are this emotion and the rest.

    @property
    def is_text(self) -> bool:
        return self.file.startswith("text/")

    @property
    def judge(self) -> Any:
        return (
            LogisticRegression(alpha=1 / 20, tol=1e-3) if self.is_text else ExtraTreesClassifier(60)
        )


PROTOCOL = {
    "banking77": DataSet("text/banking77"),
    "trec": DataSet("text/trec"),
    "sms_spam": DataSet("text/sms_spam"),
    "20newsgroups": DataSet("text/20newsgroups"),
    "letter": DataSet("tabular/letter"),
    "pendigits": DataSet("tabular/pendigits"),
    "adult": DataSet("tabular/adult"),
}
SKEWED = {
    emotion: DataSet("text/goemotions", emotion=emotion)
    for emotion in ("admiration", "annoyance", "approval", "gratitude", "sadness", "neutral")
}
WHOLE = {
    "all of 20newsgroups": DataSet("text/20newsgroups", most_rows=10**9),
    "all of letter": DataSet("tabular/letter", most_rows=10**9),
}
SETS = PROTOCOL | SKEWED | WHOLE


def read_rows(folder: Path, name: str) -> tuple[pd.DataFrame, Rows]:
    """The set's sample of its file, without the label column, and the class numbers."""
    data_set = SETS[name]
    frame = pd.read_csv(folder / f"{data_set.file}.csv.gz", keep_default_na=False)
    frame = frame.iloc[sample_rows(len(frame), data_set.most_rows, seed=0)]
    labels = frame.pop("label")
    if data_set.emotion:
        labels = labels.map(lambda emotions: data_set.emotion in emotions.split("|"))
    return frame, pd.factorize(labels, sort=True)[0]


@cache
def load(folder: Path, name: str) -> tuple[Floats, Rows]:
    """Text as sentence vectors; tables z-scored and one-hot."""
    frame, classes = read_rows(folder, name)
    data_set = SETS[name]
    if data_set.is_text:
        return kept_vectors(data_set.file, frame["text"].tolist()), classes
    numbers = frame.select_dtypes("number")
    frame[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
    return pd.get_dummies(frame).to_numpy(np.float32), classes


def kept_vectors(name: str, texts: list[str]) -> Floats:
    def encoded() -> Floats:
        encoder = SentenceEncoder(Settings().text_model)
        return matrix_of(encoder, encoder.encode(texts))

    return kept(f"vectors/{name}-{len(texts)}", encoded)


def kept(key: str, compute: Callable[[], Floats]) -> Floats:
    """A slow result that does not depend on `auto`, from disk if it is there."""
    path = CACHE / f"{key}.npy"
    if not path.exists():
        result = compute()
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, result)
    return np.load(path)

"""The data sets, with the features that the service would make of them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.raw_sets import KeptSentences, RawSet, read_set
from benchmarks.savings.sets import MOST_ROWS
from ranked_batch.arrays import Floats, Rows, sample_rows
from ranked_batch.spans.examples import Span


class Sentences(NamedTuple):
    X: Floats
    texts: list[str]
    spans: list[list[Span]]


def goemotions(folder: Path) -> tuple[Floats, Rows]:
    frame = pd.read_csv(folder / "text/goemotions.csv.gz", keep_default_na=False)
    frame = frame.iloc[sample_rows(len(frame), MOST_ROWS, seed=0)]
    marks = frame["label"].str.get_dummies("|").to_numpy()
    return _text_features("text/goemotions", frame["text"].tolist()), marks


def adult(folder: Path) -> tuple[Floats, Rows]:
    """Read as strings with empty cells, which `split_frame` sorts into numbers and categories."""
    raw = read_set(folder, "adult")
    return raw.features(), raw.truth


def wnut17(folder: Path) -> Sentences:
    frame = pd.read_csv(folder / "text/wnut17.csv.gz", keep_default_na=False, dtype=str)
    sentences = [rows for _, rows in frame.groupby("sentence", sort=False)]
    texts = [" ".join(rows["token"]) for rows in sentences]
    spans = [_spans(rows["token"].tolist(), rows["tag"].tolist()) for rows in sentences]
    return Sentences(_text_features("text/wnut17", texts), texts, spans)


def _spans(tokens: list[str], tags: list[str]) -> list[Span]:
    """From BIO tags to offsets in the tokens joined by spaces."""
    spans: list[Span] = []
    start = 0
    for token, tag in zip(tokens, tags, strict=True):
        if tag != "O":
            first = spans.pop()[0] if tag.startswith("I-") else start
            spans.append((first, start + len(token), tag[2:]))
        start += len(token) + 1
    return spans


def _text_features(file: str, texts: list[str]) -> Floats:
    raw = RawSet(pd.DataFrame({"text": texts}), np.empty(0, np.intp), KeptSentences(file, texts))
    return np.asarray(raw.features())

"""Raw texts and tables, and the matrices that the product makes of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.languages import LANGUAGES, SIMULATED, read_descriptions, read_simulated
from benchmarks.matrices import matrix_of
from benchmarks.savings.sets import PROTOCOL, kept_vectors, read_rows
from label_ranker.base.settings import Settings
from label_ranker.features.encoding import Encoder
from label_ranker.features.tables.splitting import split_frame
from label_ranker.features.texts.joined import JoinedEncoder
from label_ranker.features.texts.sentences import SentenceEncoder
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.labelling.fields import MAX_TEXT_LENGTH
from ranked_batch.arrays import Matrix, Rows

NAMES = [*PROTOCOL, *LANGUAGES, *SIMULATED]


class KeptSentences(SentenceEncoder):
    """The product's sentence vectors from an earlier run, as they take minutes."""

    def __init__(self, name: str, texts: list[str]) -> None:
        super().__init__(Settings().text_model)
        self._vectors = dict(zip(texts, kept_vectors(name, texts).astype(np.float16), strict=True))

    def encode(self, texts: Sequence[str]) -> list[bytes]:
        return [self._vectors[text].tobytes() for text in texts]


class RawSet(NamedTuple):
    frame: pd.DataFrame  # Strings, in the file's order.
    truth: Rows
    sentences: KeptSentences | None

    def features(self, text_features: str = "joined") -> Matrix:
        columns = split_frame(self.frame)
        if self.sentences is None:
            return columns.table
        encoders: dict[str, Encoder] = {
            "joined": JoinedEncoder(self.sentences),
            "sentences": self.sentences,
            "tfidf": TfidfEncoder(),
        }
        encoder = encoders[text_features]
        return columns.beside_text(matrix_of(encoder, encoder.encode(columns.texts)))


def read_set(folder: Path, name: str) -> RawSet:
    if name in LANGUAGES:
        (frame, truth), key = read_descriptions(folder, name), f"debian/{name}"
    elif name in SIMULATED:
        (frame, truth), key = read_simulated(folder, name), f"simulated/{name}"
    else:
        (frame, truth), key = read_rows(folder, name), PROTOCOL[name].file
    if "text" not in frame:
        return RawSet(frame.astype(str).reset_index(drop=True), truth, None)
    texts = [text[:MAX_TEXT_LENGTH] for text in frame["text"]]
    return RawSet(pd.DataFrame({"text": texts}), truth, KeptSentences(key, texts))

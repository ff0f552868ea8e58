"""A user's file as a command reads it: saying what was found, and showing progress.

Libraries are imported where they are used, so that no command loads one that it does not need.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from label_ranker.cli.common import progress_of, tell
from label_ranker.files.options import ReadOptions

if TYPE_CHECKING:
    from label_ranker.features.texts.encoders import Encoder
    from label_ranker.files.contents import Contents
    from ranked_batch.arrays import Matrix, Rows


@dataclass(frozen=True)
class Source:
    path: Path
    options: ReadOptions
    text_features: str

    def read(self) -> "Contents":
        from label_ranker.files.contents import read_contents

        contents = read_contents(self.path, self.options)
        for line in contents.summary():
            tell(line)
        return contents

    def features(self, contents: "Contents", rows: "Rows | slice" = slice(None)) -> "Matrix":
        from label_ranker.files.vectors import feature_matrix

        columns = contents.columns
        if not any(columns.texts):
            return columns.table[rows]
        encoder = self._encoder()
        with progress_of("Encoding texts") as progress:
            # TF-IDF needs the whole file for its weights. Its sentence vectors can take minutes.
            if self.text_features == "tfidf":
                return feature_matrix(columns, slice(None), encoder, progress)[rows]
            return feature_matrix(columns, rows, encoder, progress)

    def _encoder(self) -> "Encoder":
        if self.text_features == "tfidf":
            from label_ranker.features.texts.tfidf import TfidfEncoder

            return TfidfEncoder()
        from label_ranker.base.settings import load_settings
        from label_ranker.features.texts.encoders import Encoders

        model = load_settings().text_model
        encoder, note = Encoders(model).choose(self.text_features)
        if note:
            tell(f"Using TF-IDF topics alone, as the sentence model {model} could not be loaded.")
        return encoder

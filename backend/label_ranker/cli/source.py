"""A user's file as a command reads it: saying what was found, and showing progress.

Libraries are imported where they are used, so that a command's `--help` loads none of them.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from label_ranker.cli.common import progress_of, tell
from label_ranker.files.read_options import ReadOptions
from label_ranker.options.table import Options

if TYPE_CHECKING:
    from label_ranker.files.dataset import Dataset
    from label_ranker.learning.learner import Learner
    from ranked_batch.arrays import Matrix, Rows


@dataclass(frozen=True)
class Source:
    """The FILE of a command, how to read it, and the options to learn from it with."""

    path: Path
    reading: ReadOptions
    options: Options

    def read(self) -> "Dataset":
        """Read the file, and tell the user what it holds."""
        from label_ranker.files.dataset import read_dataset

        contents = read_dataset(self.path, self.reading)
        for line in contents.summary():
            tell(line)
        return contents

    def learner(self, contents: "Dataset", rows: "Rows", seed: int = 0) -> "Learner":
        """Make a learner of these rows, with no labels yet. A task's id is its row."""
        from label_ranker.features.cache import Cache
        from label_ranker.features.pipeline import Pipeline
        from label_ranker.learning.learner import Learner

        with progress_of("Encoding texts") as progress:
            encoded = Pipeline().encode_columns(
                rows.tolist(), contents.columns.of_rows(rows), self.options, Cache(show=progress)
            )
            features = encoded.features()
        if encoded.note:
            tell(encoded.note)
        return Learner.from_features(features, contents.config, self.options, seed=seed)

    def matrix(self, contents: "Dataset", rows: "Rows") -> "Matrix":
        """Give the features that a learner has for these rows, to replay their labels on."""
        if self.options.text_features != "tfidf":  # Sentence vectors for all could take minutes.
            return self.learner(contents, rows).features.matrix
        return self.learner(contents, contents.rows).features.matrix[rows]

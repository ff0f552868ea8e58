"""Predicts the labels of new tasks with a saved model."""

from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path

from label_ranker.features.pipeline import Pipeline
from label_ranker.labelling.config import read_config
from label_ranker.learning.given_tasks import GivenTasks, features_of, read_tasks
from label_ranker.learning.learner import Learner, Predicted
from label_ranker.options.table import Options
from label_ranker.trained.archive import read_model_file
from label_ranker.trained.first_format import read_first_config
from label_ranker.trained.parts import ModelFile

_TASKS_AT_ONCE = 256  # This bounds the memory for images, and for sparse rows that are made dense.


class TrainedModel:
    """A project's model from a file. `load_model` makes one."""

    def __init__(self, file: ModelFile, pretrained: Mapping[str, str]) -> None:
        read = read_first_config if file.format == 1 else read_config
        self._config = read(file.label_config).narrowed(file.control, file.embedding_field)
        self._saved = file.answerers
        self._pipeline = Pipeline(pretrained, recipe=file.recipe)

    def predict(self, tasks: GivenTasks) -> list[Predicted]:
        """Give each task's label for each question, as `export` writes it, and its confidence.

        A task whose fields are all blank gets no answers. One that cannot be read is a `Problem`.
        """
        read, config, options = read_tasks(tasks, self._config), self._config, Options()
        predicted: list[Predicted] = []
        while batch := list(islice(read, _TASKS_AT_ONCE)):
            found = {}
            if any(task.shown for task in batch):
                features = features_of(batch, self._pipeline, config, options)
                learner = Learner.from_features(features, config, options, saved=self._saved)
                found = learner.predict_for(features.task_ids.tolist())
            predicted += [found.get(task.id, {}) for task in batch]
        return predicted


def load_model(
    path: str | PathLike[str], *, text_model: str | None = None, image_model: str | None = None
) -> TrainedModel:
    """Open a file from `label-ranker model`.

    The two options say where else to find the pretrained models that it names, if it uses any.
    """
    file = read_model_file(Path(path))
    texts, images = text_model or file.text_model, image_model or file.image_model
    return TrainedModel(file, {"texts": texts, "images": images})

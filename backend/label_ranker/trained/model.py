"""Answers new tasks with a saved model."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from label_ranker.errors import Problem
from label_ranker.labelling.config import read_config
from label_ranker.learning.given_tasks import read_given
from label_ranker.trained.archive import read_contents
from label_ranker.trained.features import NewFeatures
from label_ranker.trained.first_format import read_first_config
from label_ranker.trained.parts import Contents
from ranked_batch.arrays import blocks

Answers = dict[str, tuple[Any, float]]
_TASKS_AT_ONCE = 256


class TrainedModel:
    def __init__(self, contents: Contents, text_model: str, image_model: str) -> None:
        read = read_first_config if contents.format == 1 else read_config
        self._config = read(contents.label_config).narrowed(
            contents.control, contents.embedding_field
        )
        self._answerers = contents.answerers
        self._features = NewFeatures(self._config, contents.recipe, text_model, image_model)

    def predict(self, tasks: Iterable[Mapping[str, Any]]) -> list[Answers]:
        """For each task's data, each question's label as `export` writes it, and its confidence.

        A task whose fields are all blank gets no answers. One that cannot be read is a `Problem`.
        """
        if isinstance(tasks, Mapping | str | bytes):
            raise Problem("predict takes a list of tasks. Put a single one in a list.")
        given = list(enumerate(tasks))
        answers: list[Answers] = [{} for _ in given]
        questions = [q for q in self._config.questions if q.name in self._answerers]
        for block in blocks(len(given), _TASKS_AT_ONCE):
            read = (read_given(place, data, self._config) for place, data in given[block])
            if not (filled := [task for task in read if task.shown]):
                continue
            features = self._features.build(filled)
            for question in questions:
                found = self._answerers[question.name].answers(features)
                for task, (label, confidence) in zip(filled, found, strict=True):
                    answers[task.id][question.name] = question.exported(label), confidence
        return answers


def load_model(
    path: str | PathLike[str], *, text_model: str | None = None, image_model: str | None = None
) -> TrainedModel:
    """Open a file from `label-ranker model`.

    The two options say where else to find the pretrained models that it names, if it uses any.
    """
    contents = read_contents(Path(path))
    return TrainedModel(
        contents,
        text_model or contents.text_model,
        contents.image_model and (image_model or contents.image_model),
    )

"""New tasks' features by a saved recipe, in the steps of `FeatureMaker.encode`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from label_ranker.errors import Problem
from label_ranker.features.cache import Item
from label_ranker.features.images.descriptor import ImageDescriptor
from label_ranker.features.images.encoders import ImageEncoder
from label_ranker.features.pipeline import Features
from label_ranker.features.recipe import ContentRecipe, Recipe, VectorRecipe, assembled
from label_ranker.features.task_files import Outcomes, TaskFiles, image_fields
from label_ranker.features.texts.encoders import Encoder
from label_ranker.features.texts.joined import Joined, JoinedEncoder
from label_ranker.features.texts.sentences import SentenceEncoder, Sentences
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.features.texts.topics import TopicEncoder, Topics
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.reading import ReadTask
from label_ranker.learning.given_tasks import read_files
from ranked_batch.arrays import blocks
from ranked_batch.cores import on_all_cores

Encode = Callable[[Sequence[str]], list[bytes]]


class NewFeatures:
    """A model that cannot be loaded is an error here: no other encoder fits the weights."""

    def __init__(
        self, config: LabellingConfig, recipe: Recipe, text_model: str, image_model: str
    ) -> None:
        self._config, self._recipe = config, recipe
        try:
            self._encode_texts = _text_encoding(recipe, text_model)
        # The hub, the tokenizer and the runtime share no narrower error class.
        except Exception as error:
            raise _missing("text_model", text_model) from error
        try:
            self._image_encoder = _image_encoder(image_model)
        except ImportError as error:
            raise Problem(
                "This model needs the extra: pip install 'label-ranker[images]'."
            ) from error
        except Exception as error:
            raise _missing("image_model", image_model) from error

    def build(self, tasks: Sequence[ReadTask]) -> Features:
        attached = {name: content for task in tasks for name, content in task.attachments.items()}
        shown = {task.id: dict(task.shown) for task in tasks}
        files = TaskFiles(shown, _Unkept(), read_files, lambda _: attached)
        task_ids = list(shown)
        files.fetch_texts(self._config)
        if isinstance(self._recipe, VectorRecipe):
            _, matrix = files.vectors(self._config.read_fields[0], self._recipe)
            _refuse_faults(files)
        else:
            matrix = self._from_content(self._recipe, files)
        texts = files.span_texts(self._config, task_ids)
        return Features(np.array(task_ids), matrix, is_complete=True, texts=texts)

    def _from_content(self, recipe: ContentRecipe, files: TaskFiles) -> Any:
        images = files.images(self._config, self._image_encoder)
        _refuse_faults(files)
        columns, parts = recipe.layout.columns(list(files.tasks.values())), []
        if recipe.texts:
            parts.append(recipe.texts.matrix(self._encode_texts(columns.texts)))
        if image_fields(self._config):
            parts.append(images.matrix(list(files.tasks), recipe.images))
        return assembled(columns, parts, list(range(len(files.tasks))))


@dataclass
class _Unkept:
    """A `Keeper` with no store."""

    failures: dict[bytes, str] = field(default_factory=dict)

    def results(
        self,
        name: str,
        items: Mapping[bytes, Item],
        work: Callable[[list[Item]], Outcomes],
        at_once: int,
    ) -> dict[bytes, bytes]:
        keys, done = list(items), {}
        for block in blocks(len(keys), at_once):
            for key, outcome in zip(
                keys[block], work([items[key] for key in keys[block]]), strict=True
            ):
                if isinstance(outcome, bytes):
                    done[key] = outcome
                else:
                    self.failures[key] = str(outcome)
        return done


def _text_encoding(recipe: Recipe, model: str) -> Encode:
    match recipe:
        case ContentRecipe(texts=Joined()):
            return _one_by_one(JoinedEncoder(SentenceEncoder(model)))
        case ContentRecipe(texts=Sentences()):
            return _one_by_one(SentenceEncoder(model))
        case ContentRecipe(texts=Topics()):
            return TopicEncoder.encode
    return TfidfEncoder().encode


def _one_by_one(encoder: Encoder) -> Encode:
    """The sentence model's rounding is scaled to its input, so a batch would sway each vector."""
    return lambda texts: on_all_cores(lambda text: encoder.encode([text])[0], texts)


def _image_encoder(model: str) -> ImageEncoder:
    if not model:
        return ImageDescriptor()
    from label_ranker.features.images.model import ImageModel

    return ImageModel(model)


def _missing(option: str, model: str) -> Problem:
    return Problem(
        f"The pretrained model {model} cannot be loaded. Let this machine reach huggingface.co "
        f"once, or give load_model a folder that holds it as {option}=."
    )


def _refuse_faults(files: TaskFiles) -> None:
    if files.faults:
        place = min(files.faults)
        raise Problem(f"tasks[{place}] cannot be read: {files.faults[place]}.")

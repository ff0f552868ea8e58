"""Builds a project's feature matrix from its texts, tables, images or own vectors."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from label_ranker.base.digests import digest
from label_ranker.features.cache import Kept
from label_ranker.features.images.encoders import ImageEncoders
from label_ranker.features.likeness import cut_texts_note, same_openings_note, same_rows_note
from label_ranker.features.recipe import ContentRecipe, Recipe, assembled
from label_ranker.features.tables.columns import split_columns
from label_ranker.features.task_files import Attachments, Outcomes, Shown, TaskFiles, image_fields
from label_ranker.features.texts.encoders import Encoders
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.fields import Kind
from label_ranker.media.fetching import Fetcher
from label_ranker.runtime.service import Service
from label_ranker.store.tables import Project

_TEXTS_AT_ONCE = 256
_FAULTS_NAMED = 5


@dataclass(frozen=True)
class Features:
    """One row for each task that is encoded so far, by ascending task id."""

    task_ids: NDArray[np.int64]
    matrix: Any
    is_complete: bool
    note: str | None = None
    faults: dict[int, str] = field(default_factory=dict)  # Why these tasks have no row.
    texts: dict[str, list[str]] = field(default_factory=dict)  # The fields that get spans.
    recipe: Recipe | None = None
    likeness_note: str | None = None  # Why many tasks cannot be told apart.


@dataclass(frozen=True)
class Encoded:
    """The tasks that are encoded so far. Making their `features` takes seconds, and memory."""

    task_ids: list[int]
    is_complete: bool
    note: str | None
    features: Callable[[], Features]


# Gives the recipe, the matrix, and a note if texts look alike.
_Assemble = Callable[[], tuple[Recipe, Any, str | None]]


class FeatureMaker:
    """Holds the encoders, which are loaded when a project first needs them."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._texts = Encoders(service.settings.text_model)
        self._images = ImageEncoders(service.settings.image_model)

    def encode_stored(self, project: Project, kept: Kept) -> Encoded:
        tasks, text_features = kept.store.tasks(project.id), project.options.text_features
        return self.encode(
            project.config, text_features, tasks.shown_values(), tasks.attachments, kept
        )

    def encode(
        self,
        config: LabellingConfig,
        text_features: str,
        shown: Shown,
        attachments: Attachments,
        kept: Kept,
    ) -> Encoded:
        """Work for as long as `kept` allows. It changes the cells in `shown`."""
        # Imports are often sorted by class, and a first ranking should not see only one.
        order = random.Random(0).sample(list(shown), len(shown))
        files = TaskFiles({i: shown[i] for i in order}, kept, self._fetch, attachments)
        first = config.read_fields[0]
        notes: list[str | None] = []
        assemble: _Assemble
        files.fetch_texts(config)
        if first.kind == Kind.VECTOR:
            made = files.vectors(first)
            task_ids, assemble = sorted(files.tasks), lambda: (*made, None)
        else:
            # A model of English has nothing to say about file names.
            text_features = "tfidf" if first.kind == Kind.OPAQUE else text_features
            task_ids, assemble, notes = self._from_content(config, text_features, files, kept)
        is_complete = len(task_ids) + len(files.faults) == len(shown)
        note = " ".join(filter(None, [*notes, _faults_note(files.faults)])) or None
        faults, texts = files.faults, files.span_texts(config, task_ids)

        def features() -> Features:
            recipe, matrix, likeness = assemble()
            ids = np.array(task_ids, np.int64)
            likeness = likeness or same_rows_note(matrix)
            return Features(ids, matrix, is_complete, note, faults, texts, recipe, likeness)

        return Encoded(task_ids, is_complete, note, features)

    def _fetch(self, files: list[tuple[int, str]]) -> Outcomes:
        service = self._service
        return Fetcher(service.session, service.settings).fetch_all(files)

    def _from_content(
        self, config: LabellingConfig, text_features: str, files: TaskFiles, kept: Kept
    ) -> tuple[list[int], _Assemble, list[str | None]]:
        notes, images = [], None
        if image_fields(config):
            image_encoder, note = self._images.choose()
            images = files.images(config, image_encoder)
            notes.append(note)
        task_ids = sorted(files.tasks)
        cells = [files.tasks[task_id] for task_id in task_ids]
        columns = split_columns(cells)
        if columns.doubt:
            notes.append(
                f"{columns.doubt} A comma is taken for thousands and a point for decimals. "
                "If that is wrong, import the values as plain numbers."
            )
        rows = list(range(len(task_ids)))
        fits: dict[str, Callable[[], tuple[Any, Any]]] = {}
        encoder = None
        if any(columns.texts):
            encoder, note = self._texts.choose(text_features)
            notes.append(note)
            keys = dict(zip(task_ids, map(digest, columns.texts), strict=True))
            texts = dict(zip(task_ids, columns.texts, strict=True))
            wanted = {keys[task_id]: texts[task_id] for task_id in files.tasks}
            ready = kept.ready(encoder.name, wanted, encoder.encode, _TEXTS_AT_ONCE)
            rows = [row for row in rows if keys[task_ids[row]] in ready]
            task_ids = [task_ids[row] for row in rows]
            encoded = kept.in_order(encoder.name, [keys[task_id] for task_id in task_ids])
            fits["texts"] = partial(encoder.fit, encoded)
        if images and task_ids:
            fits["images"] = partial(images.fit, task_ids)

        def assemble() -> tuple[Recipe, Any, str | None]:
            fitted = {name: fit() for name, fit in fits.items()}
            of_texts, of_images = (fitted.get(name, [None])[0] for name in ("texts", "images"))
            matrix = assembled(columns, [block for _, block in fitted.values()], rows)
            likeness = cut_texts_note(cells, columns.texts)
            if encoder and not likeness:
                likeness = same_openings_note(encoder, columns.texts)
            return ContentRecipe(columns.layout, of_texts, of_images), matrix, likeness

        return task_ids, assemble, notes


def _faults_note(faults: dict[int, str]) -> str | None:
    if not faults:
        return None
    named = [
        f"task {i} ({fault.rstrip('.')})" for i, fault in sorted(faults.items())[:_FAULTS_NAMED]
    ]
    more = f"; and {len(faults) - len(named):,} more" if len(faults) > len(named) else ""
    return (
        f"These cannot be read, and come last: {'; '.join(named)}{more}. "
        "They are tried again every hour, and when you run `label-ranker retrain`."
    )

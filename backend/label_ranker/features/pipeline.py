"""The one way from what annotators see of tasks to a feature matrix.

Files and texts are encoded first, through a cache, for as long as that allows. What is learnt from
the pool comes second, and is kept as a recipe. A saved model runs the same steps by its recipe.
"""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from label_ranker.base.batches import batches
from label_ranker.base.digests import digest
from label_ranker.base.plurals import first_few
from label_ranker.base.settings import load_settings
from label_ranker.features.cache import Cache
from label_ranker.features.encoding import TEXTS, Encoder, Fitted, all_encoders
from label_ranker.features.likeness import cut_texts_note, same_openings_note
from label_ranker.features.recipe import ContentRecipe, Recipe, VectorRecipe
from label_ranker.features.tables.splitting import SplitCells, split_cells
from label_ranker.features.task_files import (
    Attachments,
    CellsByTask,
    EncodedFiles,
    Fetch,
    TaskFiles,
)
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import OPAQUE, VECTOR
from label_ranker.labelling.read_task import ReadTask
from label_ranker.media.local_files import read_local_files
from label_ranker.options.table import Options

TEXTS_AT_ONCE = 256  # About a second's work on long texts, which is how late a slice can end.
_FAULTS_NAMED = 5  # As many unreadable tasks as fit a short note.

# Gives what one encoder learnt from these tasks, and its columns for them.
_Block = Callable[[list[int]], tuple[Fitted | None, Any]]


@dataclass(frozen=True)
class Features:
    """A row of numbers for each task that is encoded, by ascending task id."""

    task_ids: NDArray[np.int64]
    matrix: Any
    texts: dict[str, list[str]] = field(default_factory=dict)  # Of the fields that get spans.
    faults: dict[int, str] = field(default_factory=dict)  # Why these tasks have no row.
    recipe: Recipe | None = None

    def rows_of(self, task_ids: Iterable[int]) -> NDArray[np.intp]:
        """Find the rows of those of these tasks that have one, in ascending order."""
        return np.flatnonzero(np.isin(self.task_ids, np.fromiter(task_ids, np.int64)))

    def texts_of(self, task_id: int) -> dict[str, str]:
        """Give one task's text in each field that gets spans."""
        row = int(self.task_ids.searchsorted(task_id))
        has_row = task_id in self.task_ids[row : row + 1]
        return {name: every[row] for name, every in self.texts.items() if has_row}


@dataclass(frozen=True)
class Encoded:
    """The tasks whose slow work is done so far. Their `features` still take seconds, and memory."""

    task_ids: list[int]
    assemble: Callable[[], tuple[Recipe, Any]]
    encoders: dict[str, Encoder] = field(default_factory=dict)
    notes: Sequence[str | None] = ()
    why_alike: Callable[[], str | None] = lambda: None  # If many texts cannot be told apart.
    is_complete: bool = True
    texts: dict[str, list[str]] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)

    @property
    def note(self) -> str | None:
        """What the user should know of the encoding."""
        return " ".join(filter(None, [*self.notes, _faults_note(self.faults)])) or None

    def features(self) -> Features:
        """Learn from the pool, and make its matrix."""
        recipe, matrix = self.assemble()
        return Features(np.array(self.task_ids, np.int64), matrix, self.texts, self.faults, recipe)


class Pipeline:
    """Turns any number of pools into features, and loads each pretrained model only once.

    Args:
        pretrained: the model for each kind of encoder; by default, those that the settings name.
        fetch: gets the files that tasks name; by default only those that are on this machine.
        recipe: a saved model's, to follow in the place of learning a new one.
    """

    def __init__(
        self,
        pretrained: Mapping[str, str] | None = None,
        fetch: Fetch = read_local_files,
        recipe: Recipe | None = None,
    ) -> None:
        self._fetch, self._recipe = fetch, recipe
        models = load_settings().pretrained if pretrained is None else pretrained
        self._encoders = {name: kind(models.get(name, "")) for name, kind in all_encoders().items()}
        self._saved = recipe.fitted if isinstance(recipe, ContentRecipe) else {}
        for name in self._saved:  # So that a missing model fails now, and not at the first task.
            self._encoder(name, Options())

    def encode_read(
        self,
        tasks: Sequence[ReadTask],
        config: LabellingConfig,
        options: Options,
        cache: Cache | None = None,
    ) -> Encoded:
        """Encode those of these tasks that show anything."""
        shown = {task.id: dict(task.shown) for task in tasks if task.shown}
        attached = {name: content for task in tasks for name, content in task.attachments.items()}
        return self.encode(shown, lambda _: attached, config, options, cache or Cache())

    def encode(
        self,
        shown: CellsByTask,
        attachments: Attachments,
        config: LabellingConfig,
        options: Options,
        cache: Cache,
    ) -> Encoded:
        """Encode tasks by their cells, which this changes, for as long as the cache allows."""
        # Imports are often sorted by class, and a first ranking should not see only one.
        order = random.Random(0).sample(list(shown), len(shown))
        files = TaskFiles({i: shown[i] for i in order}, cache, self._fetch, attachments)
        files.fetch_texts(config)
        if (first := config.read_fields[0]).kind == VECTOR:
            saved = self._recipe if isinstance(self._recipe, VectorRecipe) else None
            vectors = files.vectors(first, saved)
            encoded = Encoded(sorted(files.tasks), lambda: vectors)
        else:
            if first.kind == OPAQUE:  # A model of English has nothing to say about file names.
                options = options.model_copy(update={"text_features": "tfidf"})
            encoded = self._encode_content(files, config, options)
        return replace(
            encoded,
            is_complete=len(encoded.task_ids) + len(files.faults) == len(shown),
            texts=files.span_texts(config, encoded.task_ids),
            faults=files.faults,
        )

    def encode_split(
        self,
        task_ids: list[int],
        split: SplitCells,
        options: Options,
        cache: Cache,
        file_blocks: Mapping[str, _Block] | None = None,
    ) -> Encoded:
        """Encode tasks whose cells are already sorted into numbers, categories and free text."""
        blocks, encoders, note = dict(file_blocks or {}), {}, None
        if self._saved.get(TEXTS) if self._recipe else any(split.texts):
            encoder, note = self._encoder(TEXTS, options)
            rows, cached = _encode_texts(split.texts, encoder, cache)
            if len(rows) < len(task_ids):
                task_ids, split = [task_ids[row] for row in rows], split.of_rows(rows)
            blocks = {TEXTS: lambda _: self._fit(TEXTS, encoder, cached), **blocks}
            encoders[TEXTS] = encoder

        def assemble() -> tuple[Recipe, Any]:
            made = {name: block(task_ids) for name, block in blocks.items() if task_ids}
            recipe = ContentRecipe(split.layout, {name: each for name, (each, _) in made.items()})
            return recipe, _side_by_side(split, [matrix for _, matrix in made.values()])

        return Encoded(task_ids, assemble, encoders, [note])

    def _encode_content(
        self, files: TaskFiles, config: LabellingConfig, options: Options
    ) -> Encoded:
        encoders, notes, blocks = {}, [], {}
        for name in sorted({each.kind.file_encoder for each in config.read_fields} - {""}):
            encoders[name], note = self._encoder(name, options)
            fields = [each for each in config.read_fields if each.kind.file_encoder == name]
            found = files.encode(fields, encoders[name])
            blocks[name] = partial(self._block_of_files, name, encoders[name], found)
            notes.append(note)
        task_ids = sorted(files.tasks)
        cells = [files.tasks[task_id] for task_id in task_ids]
        saved = self._recipe.layout if isinstance(self._recipe, ContentRecipe) else None
        if (split := split_cells(cells, saved)).doubt:
            notes.append(
                f"{split.doubt} A comma is taken for thousands and a point for decimals. "
                "If that is wrong, import the values as plain numbers."
            )
        encoded = self.encode_split(task_ids, split, options, files.cache, blocks)

        def why_alike() -> str | None:
            cut = cut_texts_note(cells, split.texts)
            return cut or same_openings_note(encoded.encoders.get(TEXTS), split.texts)

        encoders |= encoded.encoders
        notes += encoded.notes
        return replace(encoded, encoders=encoders, notes=notes, why_alike=why_alike)

    def _block_of_files(
        self, name: str, encoder: Encoder, found: EncodedFiles, task_ids: list[int]
    ) -> tuple[Fitted | None, Any]:
        """Give each task a row with its fields side by side, each the mean of its own files."""
        groups = [group for task_id in task_ids for group in found[task_id]]
        fitted, vectors = self._fit(name, encoder, [file for group in groups for file in group])
        if fitted is None:
            return None, np.zeros((len(task_ids), 1), np.float32)
        sizes = np.array(list(map(len, groups)))
        sums = np.zeros((len(sizes), vectors.shape[1]), np.float32)
        sums[sizes > 0] = np.add.reduceat(vectors, (sizes.cumsum() - sizes)[sizes > 0])
        return fitted, normalize(normalize(sums).reshape(len(task_ids), -1))

    def _fit(
        self, name: str, encoder: Encoder, items: Sequence[bytes]
    ) -> tuple[Fitted | None, Any]:
        fitted = encoder.fit(items) if items and not self._recipe else self._saved.get(name)
        return fitted, fitted and fitted.matrix(items)

    def _encoder(self, name: str, options: Options) -> tuple[Encoder, str | None]:
        if self._recipe is None:
            return self._encoders[name].choose(options)
        return self._encoders[name].restore(self._saved.get(name)), None


def _encode_texts(
    texts: list[str], encoder: Encoder, cache: Cache
) -> tuple[Sequence[int], Sequence[bytes]]:
    """Give the rows of the texts that are ready, and their results."""
    # Counting a text's words takes no longer than caching the counts would.
    if isinstance(encoder, TfidfEncoder) and cache.is_for_one_run:
        counts: list[bytes] = []
        for batch in batches(texts, TEXTS_AT_ONCE):
            cache.show(len(counts), len(texts))
            counts += encoder.encode(batch)
        return range(len(texts)), counts
    keys = list(map(digest, texts))
    # A sentence vector depends a little on its batch. In the order of their digests, texts are
    # shuffled, and get the same batches wherever they come from.
    by_key = dict(sorted(zip(keys, texts, strict=True)))
    ready = cache.fill(encoder.name, by_key, encoder.encode, TEXTS_AT_ONCE)
    rows = [row for row, key in enumerate(keys) if key in ready]
    return rows, cache.in_order(encoder.name, [keys[row] for row in rows])


def _side_by_side(split: SplitCells, blocks: list[Any]) -> Any:
    if not blocks:  # With nothing to tell tasks apart, they still need an order.
        rows = len(split.texts)
        return split.table if split.layout.table_fields else np.zeros((rows, 1), np.float32)
    if len(blocks) == 1:
        return split.beside_text(blocks[0])
    is_sparse = any(map(sparse.issparse, blocks))
    joined = sparse.hstack(blocks, format="csr") if is_sparse else np.hstack(blocks)
    return split.beside_text(normalize(joined))


def _faults_note(faults: dict[int, str]) -> str | None:
    if not faults:
        return None
    named = [f"task {i} ({fault.rstrip('.')})" for i, fault in sorted(faults.items())]
    return (
        f"These cannot be read, and come last: {first_few(named, _FAULTS_NAMED, '; ')}. "
        "They are tried again every hour, and when you run `label-ranker retrain`."
    )

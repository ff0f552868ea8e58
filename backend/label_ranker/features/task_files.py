"""Reads what tasks only name: images, texts behind an address, and attached vectors."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import multimode

import numpy as np
from numpy.typing import NDArray

from label_ranker.base.digests import digest
from label_ranker.base.plurals import counted
from label_ranker.features.cache import Cache
from label_ranker.features.encoding import Encoder
from label_ranker.features.recipe import VectorRecipe
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.fields import Field
from label_ranker.labelling.read_task import ATTACHED
from label_ranker.media.failures import Unreadable

CellsByTask = dict[int, dict[str, str]]
Attachments = Callable[[Sequence[str]], Mapping[str, bytes]]
Outcomes = Sequence[bytes | Unreadable]
Fetch = Callable[[list[tuple[int, str]]], Outcomes]  # From each task id and address to content.
EncodedFiles = dict[int, list[list[bytes]]]  # By task and field.
# By judgement: enough to keep all downloads busy, and few enough to hold in memory.
_FILES_AT_ONCE = 32


@dataclass
class TaskFiles:
    """Reads a pool's files. Each step drops from `tasks` those that are not ready or fail."""

    tasks: CellsByTask
    cache: Cache
    fetch: Fetch
    attachments: Attachments
    faults: dict[int, str] = field(default_factory=dict)

    def fetch_texts(self, config: LabellingConfig) -> None:
        """Put each text in the place of its address."""
        for each in config.fields:
            if each.is_url and (each in config.read_fields or each.name in config.span_fields):
                self._fetch_texts(each)

    def span_texts(self, config: LabellingConfig, task_ids: list[int]) -> dict[str, list[str]]:
        """Give these tasks' texts in each field that gets spans."""
        return {
            name: [self.tasks[i].get(name, "") for i in task_ids] for name in config.span_fields
        }

    def encode(self, fields: list[Field], encoder: Encoder) -> EncodedFiles:
        """Encode the files that these fields name, and take their addresses out of the cells."""
        found = self._read(encoder.name, fields, encoder.encode)
        for cells in self.tasks.values():
            for each in fields:
                cells.pop(each.name, None)
        return found

    def vectors(
        self, of: Field, recipe: VectorRecipe | None = None
    ) -> tuple[VectorRecipe, NDArray[np.float32]]:
        """Give users' own vectors as a matrix, and the recipe that scaled them."""
        names = {task_id: cells.get(of.name, "") for task_id, cells in self.tasks.items()}
        contents = self.attachments(list(names.values()))
        lengths = {task_id: len(contents.get(name, b"")) // 4 for task_id, name in names.items()}
        commonest = max(multimode(filter(None, lengths.values())), default=1)
        usual = recipe.length if recipe else commonest
        for task_id, length in lengths.items():
            if length != usual:
                numbers = counted(length, "number")
                fault = f"has {numbers}, not {usual}" if length else "is no list of numbers"
                self.faults[task_id] = f"its field {of.name!r} {fault}"
                del self.tasks[task_id]
        content = b"".join(contents[names[task_id]] for task_id in sorted(self.tasks))
        matrix = np.frombuffer(content, np.float32).reshape(-1, usual)
        if recipe is None:
            scale = np.median(np.linalg.norm(matrix, axis=1)) if len(matrix) else 0
            recipe = VectorRecipe(usual, float(scale or 1))
        return recipe, matrix / np.float32(recipe.scale)

    def _fetch_texts(self, of: Field) -> None:
        if of.csv and of.is_cell_url:
            cell = of.csv.cell
            self._replace_files(f"address in {of}", of, lambda text: {of.name: cell(text).strip()})
        self._replace_files(f"cells of {of}", of, of.cells_of_file)

    def _replace_files(self, name: str, of: Field, read: Callable[[str], dict[str, str]]) -> None:
        """Put the cells that `read` makes of each file's text in the place of its address."""

        def cells_of(content: bytes) -> bytes:
            cells = read(content.decode("utf-8-sig", errors="replace"))
            return json.dumps(cells, ensure_ascii=False).encode()

        found = self._read(name, [of], lambda files: list(map(cells_of, files)))
        for task_id, cells in self.tasks.items():
            cells.pop(of.name, None)
            files = list(map(json.loads, found[task_id][0]))
            for column in dict.fromkeys(column for file in files for column in file):
                cells[column] = "\n".join(file[column] for file in files if column in file)

    def _read(
        self, name: str, fields: list[Field], convert: Callable[[list[bytes]], Outcomes]
    ) -> EncodedFiles:
        """Give what `convert` makes of each file, by task and field, through the cache."""
        files: dict[bytes, tuple[int, str]] = {}
        keys: dict[int, list[list[bytes]]] = {}
        for task_id, cells in self.tasks.items():
            groups = [cells[f.name].split("\n") if f.name in cells else [] for f in fields]
            keys[task_id] = [[digest(address) for address in group] for group in groups]
            for group, own in zip(groups, keys[task_id], strict=True):
                files.update(zip(own, ((task_id, address) for address in group), strict=True))
        ready = self.cache.fill(
            name, files, lambda some: self._fetch(some, convert), _FILES_AT_ONCE
        )
        done = self.cache.storage(name).of(list(ready))
        for task_id, groups_of_keys in keys.items():
            for each, own in zip(fields, groups_of_keys, strict=True):
                for key in (key for key in own if key not in done):
                    self.tasks.pop(task_id, None)
                    if key in self.cache.failures:
                        self.faults[task_id] = f"{each.name!r}: {self.cache.failures[key]}"
        return {i: [[done[key] for key in own] for own in keys[i]] for i in self.tasks}

    def _fetch(
        self, files: list[tuple[int, str]], convert: Callable[[list[bytes]], Outcomes]
    ) -> Outcomes:
        attached = self.attachments([name for _, name in files if name.startswith(ATTACHED)])
        fetched = self.fetch(
            [(i, attached[name].decode() if name in attached else name) for i, name in files]
        )
        converted = iter(convert([each for each in fetched if isinstance(each, bytes)]))
        return [next(converted) if isinstance(each, bytes) else each for each in fetched]

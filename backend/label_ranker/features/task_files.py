"""Reads what tasks only name: images, texts behind an address, and attached vectors."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from label_ranker.digests import digest
from label_ranker.features.images import ImageEncoder
from label_ranker.features.kept import Kept
from label_ranker.labelling.fields import MAX_TEXT_LENGTH, Field, Kind
from label_ranker.labelling.reading import ATTACHED
from label_ranker.media.fetching import Unreadable

Shown = dict[int, dict[str, str]]
Attachments = Callable[[Sequence[str]], Mapping[str, bytes]]
Outcomes = Sequence[bytes | Unreadable]
Block = Callable[[list[int]], NDArray[np.float32]]  # A row for each of these tasks.
_FILES_AT_ONCE = 32


@dataclass
class TaskFiles:
    """Each step takes out of `tasks` those that are not ready, or have a fault, which it notes."""

    tasks: Shown
    kept: Kept
    fetch: Callable[[list[tuple[int, str]]], Outcomes]
    attachments: Attachments
    faults: dict[int, str] = field(default_factory=dict)

    def fetch_texts(self, of: Field) -> None:
        """Put each text in the place of its address."""

        def text_of(content: bytes) -> bytes:
            text = content.decode("utf-8-sig", errors="replace")
            whole = (
                text[:MAX_TEXT_LENGTH] if of.kind == Kind.TEXT else of.cells(text).get(of.name, "")
            )
            return whole.encode()

        found = self._read(f"text of {of}", [of], lambda files: list(map(text_of, files)))
        for task_id, cells in self.tasks.items():
            if texts := found[task_id][0]:
                cells[of.name] = b"\n".join(texts).decode()

    def images(self, fields: list[Field], encoder: ImageEncoder) -> Block:
        """The fields side by side, each the mean of its images."""
        found = self._read(encoder.name, fields, encoder.encode)
        for cells in self.tasks.values():
            for each in fields:
                cells.pop(each.name, None)

        def block(task_ids: list[int]) -> NDArray[np.float32]:
            groups = [group for task_id in task_ids for group in found[task_id]]
            encoded = [vector for group in groups for vector in group]
            if not encoded:
                return np.zeros((len(task_ids), 1), np.float32)
            vectors = encoder.matrix(encoded)
            sizes = np.array([len(group) for group in groups])
            sums = np.zeros((len(groups), vectors.shape[1]), np.float32)
            sums[sizes > 0] = np.add.reduceat(vectors, (sizes.cumsum() - sizes)[sizes > 0])
            return np.asarray(normalize(normalize(sums).reshape(len(task_ids), -1)))

        return block

    def vectors(self, of: Field) -> NDArray[np.float32]:
        """A row for each task that is left, scaled as a whole to about unit length."""
        names = {task_id: cells.get(of.name, "") for task_id, cells in self.tasks.items()}
        contents = self.attachments(list(names.values()))
        lengths = {task_id: len(contents.get(name, b"")) // 4 for task_id, name in names.items()}
        usual = max(
            Counter(filter(None, lengths.values())).items(), key=lambda n: n[::-1], default=(1,)
        )[0]
        for task_id, length in lengths.items():
            if length != usual:
                fault = f"has {length} numbers, not {usual}" if length else "is no list of numbers"
                self.faults[task_id] = f"its field {of.name!r} {fault}"
                del self.tasks[task_id]
        content = b"".join(contents[names[task_id]] for task_id in sorted(self.tasks))
        matrix = np.frombuffer(content, np.float32).reshape(-1, usual)
        scale = np.median(np.linalg.norm(matrix, axis=1)) if len(matrix) else 0
        return np.asarray(matrix / np.float32(scale or 1))

    def _read(
        self, name: str, fields: list[Field], convert: Callable[[list[bytes]], Outcomes]
    ) -> dict[int, list[list[bytes]]]:
        """For each task and field, what `convert` makes of its files."""
        files: dict[bytes, tuple[int, str]] = {}
        keys: dict[int, list[list[bytes]]] = {}
        for task_id, cells in self.tasks.items():
            groups = [cells[f.name].split("\n") if f.name in cells else [] for f in fields]
            keys[task_id] = [[digest(address) for address in group] for group in groups]
            for group, own in zip(groups, keys[task_id], strict=True):
                files.update(zip(own, ((task_id, address) for address in group), strict=True))
        done = self.kept.results(
            name, files, lambda some: self._fetch(some, convert), _FILES_AT_ONCE
        )
        for task_id, groups_of_keys in keys.items():
            for each, own in zip(fields, groups_of_keys, strict=True):
                for key in (key for key in own if key not in done):
                    self.tasks.pop(task_id, None)
                    if key in self.kept.failures:
                        self.faults[task_id] = f"{each.name!r}: {self.kept.failures[key]}"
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

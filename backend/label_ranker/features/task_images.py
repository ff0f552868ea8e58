"""A row for each task from its images: the fields side by side, each the mean of its own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from label_ranker.features.fitting import Fitted
from label_ranker.features.images.encoders import ImageEncoder


@dataclass(frozen=True)
class TaskImages:
    encoder: ImageEncoder
    encoded: dict[int, list[list[bytes]]]  # By task and field.

    def fit(self, task_ids: list[int]) -> tuple[Fitted | None, NDArray[np.float32]]:
        if not (images := self._images(task_ids)):
            return None, self.matrix(task_ids, None)
        fitted, vectors = self.encoder.fit(images)
        return fitted, self._by_task(task_ids, vectors)

    def matrix(self, task_ids: list[int], fitted: Fitted | None) -> NDArray[np.float32]:
        if fitted is None:
            return np.zeros((len(task_ids), 1), np.float32)
        return self._by_task(task_ids, fitted.matrix(self._images(task_ids)))

    def _images(self, task_ids: list[int]) -> list[bytes]:
        return [image for i in task_ids for group in self.encoded[i] for image in group]

    def _by_task(self, task_ids: list[int], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        sizes = np.array([len(group) for i in task_ids for group in self.encoded[i]])
        sums = np.zeros((len(sizes), vectors.shape[1]), np.float32)
        sums[sizes > 0] = np.add.reduceat(vectors, (sizes.cumsum() - sizes)[sizes > 0])
        return np.asarray(normalize(normalize(sums).reshape(len(task_ids), -1)))

"""Chooses the image encoder."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from label_ranker.features.fitting import PoolEncoder
from label_ranker.features.images.descriptor import ImageDescriptor
from label_ranker.media.failures import Unreadable

log = logging.getLogger(__name__)
_RETRY_SECONDS = 600
_LIGHT = "Images are compared by colour and layout only"


class ImageEncoder(PoolEncoder, Protocol):
    def encode(self, files: Sequence[bytes]) -> list[bytes | Unreadable]:
        """What is kept on disk for each image."""


class ImageEncoders:
    """Loads the image model once, when a project first has images."""

    def __init__(self, image_model: str) -> None:
        self._image_model = image_model
        self._loading = threading.Lock()
        self._chosen: tuple[ImageEncoder, str | None] = ImageDescriptor(), _LIGHT
        self._retry_at = 0.0

    def choose(self) -> tuple[ImageEncoder, str | None]:
        """The encoder to use, and a note for the admin if it is the light one."""
        with self._loading:
            if self._chosen[1] and time.monotonic() >= self._retry_at:
                self._chosen = self._load()
                self._retry_at = time.monotonic() + _RETRY_SECONDS
            return self._chosen

    def _load(self) -> tuple[ImageEncoder, str | None]:
        try:
            from label_ranker.features.images.model import ImageModel
        except ImportError:
            return ImageDescriptor(), (
                f"{_LIGHT}. For a model that knows what they show, install the extra "
                "(pip install 'label-ranker[images]') and restart the backend."
            )
        try:
            return ImageModel(self._image_model), None
        # The hub, the weights' reader and the runtime share no narrower error class.
        except Exception as error:
            log.warning("Cannot load the image model %s: %s", self._image_model, error)
            return ImageDescriptor(), (
                f"{_LIGHT}, as the image model {self._image_model} could not be loaded. Let the "
                "backend reach huggingface.co, or set LABEL_RANKER_IMAGE_MODEL to a folder that "
                "holds a DINOv2 model; then restart it."
            )

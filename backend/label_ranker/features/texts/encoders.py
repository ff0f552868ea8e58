"""Chooses a project's text encoder."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

from label_ranker.features.fitting import PoolEncoder
from label_ranker.features.texts.joined import JoinedEncoder
from label_ranker.features.texts.sentences import SentenceEncoder
from label_ranker.features.texts.tfidf import TfidfEncoder
from label_ranker.features.texts.topics import TopicEncoder

log = logging.getLogger(__name__)
_RETRY_SECONDS = 600
# With no sentence vector beside them. `auto` takes so many columns for text.
_TOPICS_ALONE = 256


class Encoder(PoolEncoder, Protocol):
    def encode(self, texts: Sequence[str]) -> list[bytes]:
        """What is kept on disk for each text."""


class Encoders:
    """Loads the sentence model once, when a project first has text."""

    def __init__(self, text_model: str) -> None:
        self._text_model = text_model
        self._loading = threading.Lock()
        self._sentences: SentenceEncoder | None = None
        self._retry_at = 0.0

    def choose(self, text_features: str) -> tuple[Encoder, str | None]:
        """The encoder to use, and a note for the admin if it is not the one asked for."""
        if text_features == "tfidf":
            return TfidfEncoder(), None
        if sentences := self._load():
            return sentences if text_features == "sentences" else JoinedEncoder(sentences), None
        return TopicEncoder(_TOPICS_ALONE), (
            f"Using TF-IDF topics alone, as the sentence model {self._text_model} could not be "
            "loaded. Let the backend reach huggingface.co, or set LABEL_RANKER_TEXT_MODEL to a "
            "folder that holds the model; then restart it."
        )

    def _load(self) -> SentenceEncoder | None:
        with self._loading:
            if self._sentences is None and time.monotonic() >= self._retry_at:
                try:
                    self._sentences = SentenceEncoder(self._text_model)
                # The hub, the tokenizer and the runtime share no narrower error class.
                except Exception as error:
                    log.warning("Cannot load the sentence model %s: %s", self._text_model, error)
                    self._retry_at = time.monotonic() + _RETRY_SECONDS
            return self._sentences

"""What each kind of data provides, to be turned into numbers.

That takes two steps. Encoding is slow and takes each item alone, so its results are cached.
Fitting is quick and needs the whole pool, such as to weigh words by how rare they are.
"""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Protocol

from label_ranker.errors import Problem
from label_ranker.labelling.data_kinds import DATA_KINDS
from label_ranker.media.failures import Unreadable
from label_ranker.options.table import Options

log = logging.getLogger(__name__)


TEXTS = "texts"  # The encoders of all free text, whichever kind of data it came from.
# Until a model that failed to load is tried again. Long, as each try can wait for the network.
_RETRY_SECONDS = 600


class Fitted(Protocol):
    """What was learnt from a pool. It is a dataclass of plain values, so that it can be saved."""

    def matrix(self, encoded: Sequence[bytes]) -> Any:
        """Give a row for each item, in the pool or not, that depends on no other item.

        Rows are dense or sparse float32 of about unit length, or zeros for an empty text.
        """


class Encoder(Protocol):
    """One way to turn texts, or the contents of files, into numbers."""

    name: str  # Its results are cached under this, so it must change when they would.
    pretrained: str = ""  # The pretrained model that it runs, if any.

    def encode(self, items: Sequence[Any]) -> Sequence[bytes | Unreadable]:
        """Give what is cached for each item."""

    def fit(self, encoded: Sequence[bytes]) -> Fitted:
        """Learn from a pool of at least one item."""


class Encoders(Protocol):
    """The encoders of one kind of data. `pretrained` is the model that the user set, or ''."""

    # The dataclasses that its `Fitted` is made of. Model files store their names.
    saved_parts: ClassVar[Sequence[type]]

    def __init__(self, pretrained: str) -> None: ...

    def choose(self, options: Options) -> tuple[Encoder, str | None]:
        """Give the encoder for a pool, and a note for the user if it is not the one wanted."""

    def restore(self, fitted: Fitted | None) -> Encoder:
        """Give the encoder that a saved model was fitted with, or raise a `Problem`."""


def all_encoders() -> Mapping[str, type[Encoders]]:
    """Find the class `Encoders` in each module that the table of data kinds names."""
    names = [TEXTS, *(kind.file_encoder for kind in DATA_KINDS if kind.file_encoder)]
    return {name: import_module(f"{__package__}.{name}").Encoders for name in names}


class LoadedOnce[Model]:
    """A pretrained model that is loaded when first needed, and tried again later if that fails."""

    def __init__(self, name: str, load: Callable[[str], Model]) -> None:
        self._name, self._load = name, load
        self._loading = threading.Lock()
        self._model: Model | None = None
        self._retry_at = 0.0
        self.error: Exception | None = None

    def get(self) -> Model | None:
        """Give the model, or None with the reason in `error`."""
        with self._loading:
            if self._model is None and time.monotonic() >= self._retry_at:
                try:
                    self._model = self._load(self._name)
                # The hub, the file readers and the runtime share no narrower error class.
                except Exception as error:
                    log.warning("Cannot load the pretrained model %s: %s", self._name, error)
                    self.error, self._retry_at = error, time.monotonic() + _RETRY_SECONDS
            return self._model

    def needed(self, argument: str) -> Model:
        """Give the model that a saved one names: no other would fit its weights."""
        if (model := self.get()) is None:
            raise Problem(
                f"The pretrained model {self._name} cannot be loaded. Let this machine reach "
                f"huggingface.co once, or give load_model a folder that holds it as {argument}=."
            ) from self.error
        return model


def pretrained_file(model: str, file: str) -> str:
    """Find a file of a pretrained model, which is a folder or a name on Hugging Face."""
    from huggingface_hub import hf_hub_download  # Only now, as it is slow to import.

    return str(Path(model, file)) if Path(model).is_dir() else hf_hub_download(model, file)


def onnx_session(model: str | bytes) -> Any:
    """Load an ONNX model from a path or bytes, to run on one core."""
    import onnxruntime  # Only now, as TF-IDF should start without it.

    options = onnxruntime.SessionOptions()
    # Cores that each take whole items never wait for one another.
    options.intra_op_num_threads = 1
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

"""The .npz file: a format number, JSON text and plain arrays."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from label_ranker.errors import Problem
from label_ranker.trained.packing import packed, unpacked
from label_ranker.trained.parts import FORMAT, ModelFile

_FORMAT_ENTRY = "label_ranker_format"
_JSON_ENTRY = "json"


def is_model_file(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return f"{_FORMAT_ENTRY}.npy" in archive.namelist()
    except (OSError, BadZipFile):
        return False


def write_model_file(contents: ModelFile, path: Path) -> None:
    """Write the whole file or nothing."""
    arrays: dict[str, Any] = {}
    text = json.dumps(packed(contents, arrays))
    arrays |= {_FORMAT_ENTRY: np.array(FORMAT), _JSON_ENTRY: np.array(text)}
    target = path.resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".label-ranker-") as folder:
            draft = Path(folder, "model.npz")
            np.savez_compressed(draft, allow_pickle=False, **arrays)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise Problem(f"{path.name} cannot be written: {error.strerror}.") from None


def read_model_file(path: Path) -> ModelFile:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from None
    try:
        with file, np.load(file, allow_pickle=False) as arrays:
            if (found := int(arrays[_FORMAT_ENTRY])) > FORMAT:
                raise Problem(
                    f"{path.name} has format {found}, and this label-ranker reads format {FORMAT}. "
                    "Upgrade label-ranker."
                )
            if isinstance(
                contents := unpacked(json.loads(arrays[_JSON_ENTRY].item()), arrays), ModelFile
            ):
                return replace(contents, format=found)
    except Problem:
        raise
    # The readers of ZIP, deflate, NumPy and JSON share no narrower error class.
    except Exception as error:
        raise _not_a_model(path) from error
    raise _not_a_model(path)


def _not_a_model(path: Path) -> Problem:
    return Problem(
        f"{path.name} is damaged, or is not a file from `label-ranker model`. Download it again."
    )

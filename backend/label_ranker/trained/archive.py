"""Writes and reads the .npz file, which holds a format number, JSON text and plain arrays."""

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
    """Tell whether a file is one of our models, of any format."""
    try:
        with ZipFile(path) as archive:
            return f"{_FORMAT_ENTRY}.npy" in archive.namelist()
    except OSError, BadZipFile:
        return False


def write_model_file(model: ModelFile, path: Path) -> None:
    """Write a model: the whole file or nothing."""
    arrays: dict[str, Any] = {}
    text = json.dumps(packed(model, arrays))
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
    """Read a model, or raise a `Problem` if the file is damaged or too new."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}.") from None
    try:
        with file, np.load(file, allow_pickle=False) as arrays:
            if (found := int(arrays[_FORMAT_ENTRY])) <= FORMAT:
                model: ModelFile = unpacked(json.loads(arrays[_JSON_ENTRY].item()), arrays)
                return replace(model, format=found)  # It raises for any other part.
    # The readers of ZIP, deflate, NumPy and JSON share no narrower error class.
    except Exception as error:
        raise Problem(
            f"{path.name} is damaged, or is not a file from `label-ranker model`. "
            "Download it again."
        ) from error
    raise Problem(
        f"{path.name} has format {found}, and this label-ranker reads format {FORMAT}. "
        "Upgrade label-ranker."
    )

"""Takes tasks and labels as Python users hold them, and says what is wrong with any."""

import math
import warnings
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Set
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from label_ranker.errors import Problem
from label_ranker.features.pipeline import Features, Pipeline
from label_ranker.label_studio.payloads import Task
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.fields import MAX_TEXT_LENGTH
from label_ranker.labelling.read_task import ReadTask, read_task
from label_ranker.options.checks import listed
from label_ranker.options.table import Options
from label_ranker.questions import Label, Question
from label_ranker.questions.base import NOT_ASKED

type GivenTasks = Iterable[Mapping[str, Any]] | pd.DataFrame
_BYTES = "data:application/octet-stream;base64,"


def read_tasks(tasks: GivenTasks, config: LabellingConfig) -> Iterator[ReadTask]:
    """Read each task's data as a project would. Its position is its id."""
    if isinstance(tasks, Mapping | str | bytes) or not isinstance(tasks, Iterable):
        raise Problem("Give a list of tasks, or a DataFrame. Put a single one in a list.")
    fields, now = config.read_fields, datetime.now(UTC)
    files = {f.name for f in config.fields if f.is_url or not f.kind.may_be_url}
    for position, given in enumerate(
        tasks.to_dict("records") if isinstance(tasks, pd.DataFrame) else tasks
    ):
        data = _as_json(given)
        if not isinstance(data, dict) or all(
            f.look_up(data) is None and f.name not in data for f in fields
        ):
            names = " or ".join(repr(field.name) for field in fields)
            raise Problem(f"tasks[{position}] must be a dict with the field {names}.")
        for field in fields:
            if field.name not in files and str(field.look_up(data)).startswith(_BYTES):
                raise Problem(
                    f"tasks[{position}] has bytes as its text {field.name!r}. Decode them."
                )
        task = Task(
            id=position, data=data, is_labeled=False, overlap=1, updated_at=now, annotations=[]
        )
        yield read_task(task, config)


def read_labels(given: Any, config: LabellingConfig, texts: Mapping[str, str]) -> dict[str, Label]:
    """Read one task's labels by question, as the export writes them. `texts` are the task's own."""
    questions = {question.name: question for question in config.questions}
    exported = _as_json(given)
    if not isinstance(exported, dict) or not exported.keys() <= questions.keys():
        names = listed(list(questions)) or "none"
        raise Problem(
            f"Labels must be a dict by question, of which the config has {names}; "
            f"got {given!r:.200}."
        )
    return {
        name: _checked_label(questions[name], label, texts)
        for name, label in exported.items()
        if label is not None  # The export has that for no label.
    }


def _checked_label(question: Question, exported: Any, texts: Mapping[str, str]) -> Label:
    label = question.from_exported(exported)
    if label is None or (label == NOT_ASKED and not question.conditions):
        raise Problem(
            f"{exported!r:.200} is no label for {question.name!r} ({question.description})."
        )
    if unknown := [name for name in question.classes(label) if not question.offers(name)]:
        raise Problem(
            f"The question {question.name!r} has no class {unknown[0]!r:.200}. "
            f"It has {listed(list(question.options))}."
        )
    length = len(texts.get(question.text_field, ""))
    # Of a long text, only the start is kept.
    if length < MAX_TEXT_LENGTH and any(end > length for _, end, _ in question.marks(label)):
        raise Problem(f"{exported!r:.200} goes past the text, which has {length:,} characters.")
    return label


def _as_json(value: Any) -> Any:
    """Turn Python's own forms of files, vectors and blanks into what Label Studio would hold."""
    match value:
        case Mapping():
            return {str(key): _as_json(each) for key, each in value.items()}
        case pd.Series():  # A row of a table, or a vector if its values have no names.
            is_vector = isinstance(value.index, pd.RangeIndex)
            return _as_json(value.tolist() if is_vector else value.to_dict())
        case pd.DataFrame():
            return _as_json(value.to_dict("records"))
        case list() | tuple() | Set():
            return list(map(_as_json, value))
        case bytes() | bytearray():
            return _BYTES + b64encode(value).decode()
        case Path():
            return str(value.absolute())
        case np.ndarray() | np.generic():
            value = value.tolist()
    is_blank = value is pd.NA or value is pd.NaT or (isinstance(value, float) and math.isnan(value))
    return None if is_blank else value


def features_of(
    tasks: list[ReadTask], pipeline: Pipeline, config: LabellingConfig, options: Options
) -> Features:
    """Run the pipeline. A file that cannot be read is an error here, as the caller can mend it."""
    encoded = pipeline.encode_read(tasks, config, options)
    if encoded.faults:
        position = min(encoded.faults)
        raise Problem(f"tasks[{position}] cannot be read: {encoded.faults[position]}.")
    if encoded.note:
        warnings.warn(encoded.note, stacklevel=3)
    return encoded.features()

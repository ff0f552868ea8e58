"""Writes a project's exported labels to a file, in rows and columns for CSV and Excel."""

from hashlib import file_digest
from pathlib import Path
from typing import Any

import pandas as pd

from label_ranker.base.progress import Progress
from label_ranker.files.file_table import FileTable
from label_ranker.files.formulas import guarded
from label_ranker.files.writing import write_table
from label_ranker.insights.export.records import COLUMNS, ExportedLabels, export_project
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.runtime.service import Service


def save_labels(
    service: Service, reader: FreshReader, path: Path, *, with_model: bool, progress: Progress
) -> ExportedLabels:
    """Read a project's tasks and labels, and write them in the format that the path names."""
    export = export_project(service, reader, with_model=with_model, progress=progress)
    write_table(_as_table(export, is_delimited=path.suffix.lower() in (".csv", ".tsv")), path)
    receipt(service.folder, path).touch()
    return export


def receipt(data_folder: Path, path: Path) -> Path:
    """Name a file that exists if we exported these very bytes, which may then be overwritten."""
    folder = data_folder / "exports"
    folder.mkdir(exist_ok=True)
    with path.open("rb") as file:
        return folder / file_digest(file, "sha256").hexdigest()


def _as_table(export: ExportedLabels, *, is_delimited: bool) -> FileTable:
    """Lay the export out in columns. A data field named as one of ours gets `data.` before it."""
    records = export.records
    ours: dict[str, list[Any]] = {}
    for question in export.questions:
        cells = {name: export.column(question, name) for name in COLUMNS}
        if is_delimited and question.text_field:
            texts = [record["data"].get(question.text_field) for record in records]
            _shift_spans(cells, texts)
        cells["answers"] = [cell or None for cell in cells["answers"]]
        prefix = f"{question.name}." if len(export.questions) > 1 else ""
        ours |= {prefix + name: column for name, column in cells.items()}
    columns = {"task_id": [record["task_id"] for record in records]}
    fields = dict.fromkeys(field for record in records for field in record["data"])
    taken = {name.casefold() for name in (*columns, *ours)}
    for field in fields:
        name = field
        while name.casefold() in taken or name in columns or (name != field and name in fields):
            name = f"data.{name}"
        columns[name] = [record["data"].get(field) for record in records]
    columns |= ours
    frame = pd.DataFrame(columns, index=columns["task_id"], dtype=object)
    return FileTable(
        "The project", frame, list(columns), "task", records=records, records_are_tasks=True
    )


def _shift_spans(cells: dict[str, list[Any]], texts: list[Any]) -> None:
    """Make offsets fit each text as its cell has it, with the apostrophe that guards a formula."""
    for row, text in enumerate(texts):
        if not isinstance(text, str) or not (shift := len(guarded(text)) - len(text)):
            continue
        for name in ("label", "suggestion"):
            cells[name][row] = _shifted(cells[name][row], shift)
        cells["answers"][row] = [
            each | {"label": _shifted(each["label"], shift)} for each in cells["answers"][row]
        ]


def _shifted(spans: list[dict[str, Any]] | None, shift: int) -> list[dict[str, Any]] | None:
    return spans and [s | {"start": s["start"] + shift, "end": s["end"] + shift} for s in spans]

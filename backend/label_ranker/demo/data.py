"""Labelled examples to fill a project with."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import pandas as pd

from label_ranker.errors import Problem

FIELD = "item"
QUESTION = "label"
_MOST_CLASSES = 500
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Examples:
    """Texts or table rows, each with its true label ('' if unknown)."""

    title: str
    items: list[Any]
    labels: list[str]

    @property
    def label_config(self) -> str:
        tag = "Table" if isinstance(self.items[0], dict) else "Text"
        classes = sorted(set(self.labels) - {""})
        options = "".join(f"<Choice value={quoteattr(name)}/>" for name in classes)
        return (
            f'<View><{tag} name="{FIELD}" value="${FIELD}"/>'
            f'<Choices name="{QUESTION}" toName="{FIELD}" choice="single" showInline="true">'
            f"{options}</Choices></View>"
        )


def choice(label: str) -> list[dict[str, Any]]:
    """An annotation's result for such a config."""
    value = {"choices": [label]}
    return [{"from_name": QUESTION, "to_name": FIELD, "type": "choices", "value": value}]


def bundled_examples() -> Examples:
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    labels = data.target_names[data.target].tolist()
    return Examples("Demo: breast cancer (Wisconsin)", data.data.to_dict("records"), labels)


def read_examples(path: Path, label_column: str = "label") -> Examples:
    """Read a CSV file, which may be compressed. With a text column, only that is shown."""
    table = _read_table(path, label_column)
    labels = table.pop(label_column.casefold()).tolist()
    classes = set(labels) - {""}
    if not 2 <= len(classes) <= _MOST_CLASSES:
        raise Problem(
            f"The column {label_column!r} of {path.name} has {len(classes):,} different values; "
            f"the demo needs 2 to {_MOST_CLASSES} classes."
        )
    if odd := [name for name in classes if not name.isprintable()]:
        raise Problem(
            f"The label {min(odd)!r} in {path.name} has a character that cannot be shown."
        )
    if table.columns.empty:
        raise Problem(f"{path.name} has no column besides {label_column!r}.")
    items = table["text"].tolist() if "text" in table else table.to_dict("records")
    return Examples(f"Demo: {path.name}"[:50], items, labels)


def _read_table(path: Path, label_column: str) -> pd.DataFrame:
    try:
        with pd.io.common.get_handle(path, "r", encoding="utf-8-sig", compression="infer") as file:
            text = file.handle.read()
        start, separator = _find_header(text, label_column, path)
        cells = pd.read_csv(
            io.StringIO(text[start:]), sep=separator, header=None, dtype=str, na_filter=False
        )
    except UnicodeDecodeError:
        raise Problem(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (OSError, EOFError, csv.Error, pd.errors.ParserError) as error:
        raise Problem(f"{path.name} cannot be read as CSV: {str(error).strip()}") from None
    cells = cells.apply(lambda column: column.str.strip())
    cells = cells.loc[(cells != "").any(axis="columns"), cells.iloc[0] != ""]
    names = cells.iloc[0].str.casefold()
    if names.duplicated().any():
        raise Problem(f"{path.name} has two columns named {names[names.duplicated()].iloc[0]!r}.")
    return cells.iloc[1:].set_axis(names, axis="columns")


def _find_header(text: str, label_column: str, path: Path) -> tuple[int, str]:
    """Where the line that names the label column starts, and the separator that sets it apart."""
    start = 0
    for line, _ in zip(io.StringIO(text, newline=""), range(_MOST_TITLE_ROWS), strict=False):
        for separator in _SEPARATORS:
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if label_column.casefold() in (name.strip().casefold() for name in names):
                return start, separator
        start += len(line)
    raise Problem(
        f"{path.name} is not a CSV file with a column named {label_column!r}. "
        "Name the column that holds the classes with --label-column."
    )

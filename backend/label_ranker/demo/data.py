"""Labelled examples to fill a project with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from label_ranker.errors import Problem
from label_ranker.files.contents import read_tasks
from label_ranker.files.options import ReadOptions
from label_ranker.files.table import name_key

FIELD = "item"
QUESTION = "label"
_MOST_CLASSES = 500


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


def read_examples(path: Path, label_column: str = "label", **file_format: Any) -> Examples:
    """Read a labelled file. With a text column, only that is shown."""
    tasks = read_tasks(path, ReadOptions(label_column, unlabelled=("",), **file_format))
    labels = tasks.labels.tolist()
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
    hidden = [tasks.label_column, *tasks.table.questions, *tasks.table.bookkeeping]
    table = tasks.text.drop(columns=hidden).rename(columns=name_key)
    if table.columns.empty:
        raise Problem(f"{path.name} has no column besides {label_column!r}.")
    items = table["text"].tolist() if "text" in table else table.to_dict("records")
    return Examples(f"Demo: {path.name}"[:50], items, labels)

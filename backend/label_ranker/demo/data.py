"""Labelled examples to fill a project with."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from string import digits
from typing import Any
from xml.sax.saxutils import quoteattr

from PIL import Image

from label_ranker.errors import Problem
from label_ranker.files.dataset import read_labelled_rows
from label_ranker.files.file_table import name_key
from label_ranker.files.read_options import ReadOptions

FIELD = "item"
QUESTION = "label"
_MOST_CLASSES = 500  # By judgement: a column with more values is hardly one of classes.
_DIGIT_SIDE, _DARKEST = 64, 16  # Pixels as drawn, and the greatest value in the digits' data.


@dataclass(frozen=True)
class Examples:
    """Texts, table rows or addresses of images, each with its true label ('' if unknown)."""

    title: str
    items: list[Any]
    labels: list[str]
    are_images: bool = False

    @property
    def label_config(self) -> str:
        """A labelling config that shows an item and offers every class."""
        tag = "Table" if isinstance(self.items[0], dict) else "Text"
        shown = f'<{tag} name="{FIELD}" value="${FIELD}"/>'
        if self.are_images:
            shown = f'<Image name="{FIELD}" value="${FIELD}" width="128px" maxWidth="128px"/>'
        classes = sorted(set(self.labels) - {""})
        options = "".join(_option(name, set(classes) <= set(digits)) for name in classes)
        return (
            f"<View>{shown}"
            f'<Choices name="{QUESTION}" toName="{FIELD}" choice="single" showInline="true">'
            f"{options}</Choices></View>"
        )


def _option(name: str, is_own_key: bool) -> str:
    # Label Studio numbers its keys from 1, so the key 1 would answer 0.
    hotkey = f' hotkey="{name}"' if is_own_key else ""
    return f"<Choice value={quoteattr(name)}{hotkey}/>"


def choice(label: str) -> list[dict[str, Any]]:
    """Make an annotation's result for such a config."""
    value = {"choices": [label]}
    return [{"from_name": QUESTION, "to_name": FIELD, "type": "choices", "value": value}]


def bundled_examples() -> Examples:
    """Give the 1,797 handwritten digits of E. Alpaydin and C. Kaynak that scikit-learn ships."""
    from sklearn.datasets import load_digits

    data = load_digits()
    items = [digit_image(ink) for ink in data.images]
    labels = [str(digit) for digit in data.target]
    return Examples("Demo: digits (E. Alpaydin and C. Kaynak)", items, labels, are_images=True)


def digit_image(ink: Any) -> str:
    """Draw a digit as a PNG data URI. Smoothed, 8 by 8 values read as strokes and not squares."""
    small = Image.fromarray((255 - ink * 255 / _DARKEST).astype("uint8"))
    file = BytesIO()
    small.resize((_DIGIT_SIDE, _DIGIT_SIDE), Image.Resampling.BICUBIC).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def read_examples(path: Path, label_column: str = "label", **file_format: Any) -> Examples:
    """Read a labelled file. With a text column, only that is shown."""
    tasks = read_labelled_rows(path, ReadOptions(label_column, unlabelled=("",), **file_format))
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

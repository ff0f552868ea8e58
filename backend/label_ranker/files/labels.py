"""Finds a table's label column, and reads its values as classes."""

import json
import re
from collections.abc import Iterable

import pandas as pd

from label_ranker.errors import Problem
from label_ranker.features.tables.numbers import BLANKS
from label_ranker.files.file_table import FileTable, as_text, find_name, listed, name_key, quoted
from label_ranker.files.rank_column import rank_columns
from label_ranker.files.read_options import ReadOptions
from label_ranker.questions.base import class_name

_LABEL_WORD = re.compile(r"(^|[\W_])labels?($|[\W_\d])")
_OTHER_NAME = re.compile(
    r"(.*\.)?(class(es|ification)?|category|target|sentiment|intent|topic|tag|annotation|choice"
    r"|outcome|gold|(ground.?)?truth|y|klasse|kategorie|classe|clase|cat[eé]gor(ie|[ií]a)"
    r"|etiqueta|[eé]tiquette)(.?name)?"
)
_ZERO_DECIMALS = re.compile(r"^([-+]?\d+)[.,]0{1,2}$")
_CLOSING_PERIOD = re.compile(r"(?<=\w)\.$")
_MOST_CLASSES = 1_000  # By judgement, a column with more values holds something else.
_MOST_CLASSES_TO_SUSPECT = 20  # By judgement, in a half-empty column of any name.


def is_named_label(name: str) -> bool:
    """Whether a name has the word in it, as label_text and gold_label do."""
    return bool(_LABEL_WORD.search(name.casefold()))


def may_hold_labels(name: str) -> bool:
    """Tell whether a column's name is one that people give to labels, such as "category"."""
    return is_named_label(name) or bool(_OTHER_NAME.fullmatch(name_key(name)))


def find_label_column(table: FileTable, text: pd.DataFrame, options: ReadOptions) -> str | None:
    """Find the column of `text` that holds the classes, or None in a file without labels."""
    if options.label_column is not None:
        try:
            return find_name(options.label_column, text, "column", table.name)
        except Problem as problem:
            raise Problem(f"{problem} Name the one with the classes in --label-column.") from None
    if options.no_labels:
        return None
    passed_over = {*table.bookkeeping, *rank_columns(table)}
    spoken_for = set(map(name_key, options.use)) - {"label"} | set(map(name_key, options.ignore))
    names = [name for name in text if name not in passed_over and name_key(name) not in spoken_for]
    # Beside an x, a y is a coordinate.
    if "x" in map(name_key, names):
        names = [name for name in names if name_key(name) != "y"]
    found = (
        [name for name in names if name in table.questions]
        or [name for name in names if name_key(name) == "label"]
        or list(filter(may_hold_labels, names))
    )
    if len(found) == 1:
        return str(found[0])
    if suspects := found or _suspects(table, text, names):
        raise Problem(
            f"The labels of {table.name} may be in {listed(suspects, 100)}. "
            "Name their column with --label-column, or add --no-labels if there is none."
        )
    return None


def _suspects(table: FileTable, text: pd.DataFrame, names: list[str]) -> list[str]:
    """List the columns that look as if someone has started to label in them."""
    if "annotation_id" in table.bookkeeping and (text["annotation_id"] != "").any():
        return names
    return [
        name
        for name in dict.fromkeys(names[:1] + names[-1:])
        if (text[name] == "").mean() >= 0.5 and 1 < text[name].nunique() <= _MOST_CLASSES_TO_SUSPECT
    ]


def read_classes(
    table: FileTable, values: pd.Series, options: ReadOptions
) -> tuple[pd.Series, list[str]]:
    """Give each row's class, or '', and notes on the values that were read as another."""
    # Commonest first, so that each class goes by its commonest spelling.
    spellings = values.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    names = {spelling: _one_class(table, values, spelling) for spelling in spellings}
    keys = {spelling: _class_key(name) for spelling, name in names.items()}
    blanks = _blank_keys(table, str(values.name), keys.values(), options)
    classes = dict.fromkeys(blanks, "")
    for spelling, key in keys.items():
        classes.setdefault(key, names[spelling])
    if (count := len(classes) - len(blanks)) > _MOST_CLASSES:
        or_none = "" if options.label_column else ", or add --no-labels"
        raise Problem(
            f"The column {quoted(str(values.name))} of {table.name} has {count:,} different "
            f"values, and the most classes is {_MOST_CLASSES:,}. "
            f"Name another in --label-column{or_none}."
        )
    notes = []
    if blank := [names[text] for text in spellings if names[text] and keys[text] in blanks]:
        notes.append(f"Rows marked {listed(blank)} count as unlabelled; see --unlabelled.")
    if same := [names[text] for text in spellings if classes[keys[text]] not in ("", names[text])]:
        notes.append(f"Read as other spellings of a class: {listed(same)}.")
    return values.map({text: classes[key] for text, key in keys.items()}).astype(object), notes


def _one_class(table: FileTable, values: pd.Series, spelling: str) -> str:
    """Take a label out of the list or object that JSON may have around it."""
    try:
        inner = json.loads(spelling) if spelling[:1] in ("[", "{") else spelling
    except ValueError, RecursionError:
        return spelling
    # The CSV and JSON-MIN exports hold a taxonomy's or rating's value in a list of one.
    if isinstance(inner, list) and len(inner) == 1 and isinstance(inner[0], dict):
        inner = inner[0]
    if isinstance(inner, dict) and isinstance(inner.get("taxonomy"), list):
        inner = list(map(class_name, inner["taxonomy"]))
    if isinstance(inner, dict):
        inner = inner.get("choices", inner.get("rating", inner))
    if isinstance(inner, list) and len(inner) <= 1:
        inner = inner[0] if inner else ""
    if isinstance(inner, dict | list):
        raise Problem(
            f"{table.place((values == spelling).idxmax())}, has the label {quoted(spelling)}. "
            "A row can have one class at most. To rank without labels, add --no-labels."
        )
    return _ZERO_DECIMALS.sub(r"\1", as_text(inner))


def _class_key(name: str) -> str:
    return _CLOSING_PERIOD.sub("", name_key(name))


def _blank_keys(
    table: FileTable, column: str, keys: Iterable[str], options: ReadOptions
) -> set[str]:
    # What someone chose in Label Studio is a class, whatever it is called.
    if options.unlabelled or column in table.questions:
        return {"", *map(_class_key, options.unlabelled)}
    keys = set(keys)
    if "none" in keys:
        raise Problem(
            f"In the column {quoted(column)} of {table.name}, 'none' may be a class or mean no "
            "label. Add --unlabelled '' if it is a class, or --unlabelled none if it is not."
        )
    return set(map(_class_key, BLANKS - {"-", "--"} if "+" in keys else BLANKS))

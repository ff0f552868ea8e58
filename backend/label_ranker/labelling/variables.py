"""Finds the `$variables` in a tag, and looks up their values in a task's data."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from label_ranker.labelling.tags import Tag

MOST_ITEMS = 2_000  # Read of one list or object. Set by judgement, to bound a task's time.
_AMOUNT = re.compile(r"\d+(\.\d+)?(k|m|bn?)?", re.IGNORECASE)


class Loop(NamedTuple):
    """A `Repeater`, which puts each index of the list at the path `on` in the place of `flag`."""

    flag: str
    on: str


def loops_around(tags: Sequence[Tag]) -> list[Loop]:
    """List the Repeaters among these nested tags, outermost first."""
    return [
        Loop(tag["indexflag"] or "{{idx}}", tag["on"].removeprefix("$"))
        for tag in tags
        if tag.kind == "repeater"
    ]


def loops_for(path: str, loops: Sequence[Loop]) -> tuple[Loop, ...]:
    """Keep those of the loops around a variable that its value depends on."""
    needed: list[Loop] = []
    for loop in reversed(loops):
        if loop.flag in path or any(loop.flag in inner.on for inner in needed):
            needed.insert(0, loop)
    return tuple(needed)


def variables_in(tag: Tag, loops: Sequence[Loop] = ()) -> list[str]:
    """List the paths that a tag shows. An amount such as "$5" in a sentence is a price."""
    text = tag.template
    if "$" not in text:
        return []
    flags = "".join(f"{re.escape(flag)}|" for flag in dict.fromkeys(loop.flag for loop in loops))
    key = rf"(?:{flags}\w)++"
    paths: list[str] = re.findall(rf"\$({key}(?:\.{key}|\[(?:{flags}\d)++\])*+)", text)
    if paths and text == f"${paths[0]}" and tag.kind not in ("choice", "label"):
        return paths
    return [path for path in paths if not _AMOUNT.fullmatch(path)]


def whole_variable(tag: Tag) -> str | None:
    """Give the path of the tag's value, if that is one variable and nothing else."""
    return next((path for path in variables_in(tag)[:1] if tag["value"] == f"${path}"), None)


def value_at(path: str, data: dict[str, Any]) -> Any:
    """Look up a path such as "items[0].text" in a task's data, or give None."""
    if path in data:
        return data[path]
    value: Any = data
    for step in re.findall(r"\w+", path):
        if isinstance(value, list) and step.isdecimal() and len(step) < 10:
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def repeated_values(path: str, loops: Sequence[Loop], data: dict[str, Any]) -> list[Any]:
    """List the value at `path` in each copy that the Repeaters make of its tag."""
    # Each copy holds the lists of the loops that are still to unroll, and then the path.
    copies = [[*(loop.on for loop in loops), path]]
    for loop in loops:
        unrolled = (
            [each.replace(loop.flag, str(index)) for each in inner]
            for on, *inner in copies
            if isinstance(items := value_at(on, data), list)
            for index in range(len(items))
        )
        copies = list(islice(unrolled, MOST_ITEMS))
    return [value_at(own, data) for (own,) in copies]

"""Finds the question in a control tag. A new kind is a class in `questions` and an entry here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from label_ranker.labelling.field_tags import fields_in
from label_ranker.labelling.questions import (
    PATH_MARK,
    Choices,
    Condition,
    Question,
    Rating,
    Spans,
    Taxonomy,
    class_name,
)
from label_ranker.labelling.tags import Tag
from label_ranker.labelling.variables import whole_variable

_MOST_STARS = 100
_OPTIONS = ("choice", "label")
# The editor ignores `visibleWhen` on a Rating or Labels, though not on a View around them.
_CAN_HIDE = ("view", "choices", "taxonomy")
Objects = Mapping[str, Tag]  # By name.
Aliases = Mapping[str, Mapping[str, str]]


def question_in(tags: Sequence[Tag], objects: Objects, aliases: Aliases) -> Question | None:
    """`tags` is a control, after the tags around it. None if it is not one that we learn from."""
    control = tags[-1]
    is_per_part = any(map(control.has, ("perregion", "peritem", "labeling")))
    is_repeated = any(tag.kind == "repeater" for tag in tags)
    if control.kind not in _READERS or is_per_part or is_repeated:
        return None
    conditions = (_condition(tag, aliases) for tag in tags if tag.kind in _CAN_HIDE)
    common = {
        "name": control["name"],
        "to_name": control["toname"],
        "conditions": tuple(filter(None, conditions)),
    }
    return _READERS[control.kind](control, objects, common)


def aliases_in(controls: Iterable[Tag]) -> Aliases:
    """By control, what results hold for each value or alias. Under "" are those of all controls."""
    aliases: dict[str, dict[str, str]] = {"": {}}
    for control in controls:
        own = aliases.setdefault(control["name"], {})
        for *_, option in _option_paths(control, ()):
            stored = option["alias"] or option["value"]
            # The editor takes the first option that has the name.
            for name in (option["value"], stored):
                own.setdefault(name, stored)
                aliases[""].setdefault(name, stored)
    return aliases


def spelt_out_length(tag: Tag, path: int = 0, conditions: int = 0) -> int:
    """An option repeats its parents' names, and a control the conditions around it."""
    conditions += len(tag["visiblewhen"]) + len(tag["whentagname"]) + len(tag["whenchoicevalue"])
    own = conditions if tag["toname"] else 0
    if tag.kind in _OPTIONS:
        path += len(tag["value"]) + len(tag["alias"]) + len(PATH_MARK)
        own += path
    return own + sum(spelt_out_length(child, path, conditions) for child in tag.children)


def _choices(control: Tag, _objects: Objects, common: dict[str, Any]) -> Question:
    options = _options(control, as_paths=control.has("allownested"))
    return Choices(is_multiple=control.has("choice", "multiple"), **options, **common)


def _taxonomy(control: Tag, _objects: Objects, common: dict[str, Any]) -> Question:
    options = _options(control, as_paths=True)
    return Taxonomy(is_multiple=control["maxusages"] != "1", **options, **common)


def _rating(control: Tag, _objects: Objects, common: dict[str, Any]) -> Question:
    most = control["maxrating"]
    stars = range(1, min(int(most[:4]) if most.isdecimal() else 5, _MOST_STARS) + 1)
    return Rating(options={str(count): count for count in stars}, **common)


def _spans(control: Tag, objects: Objects, common: dict[str, Any]) -> Question | None:
    text = objects.get(control["toname"])
    if not (text and text.kind == "text" and whole_variable(text)):
        return None
    field = next(fields_in([text]))
    return Spans(is_multiple=True, text_field=field.name, **_options(control), **common)


_READERS: dict[str, Callable[[Tag, Objects, dict[str, Any]], Question | None]] = {
    "choices": _choices,
    "taxonomy": _taxonomy,
    "rating": _rating,
    "labels": _spans,
}


def _options(control: Tag, *, as_paths: bool = False) -> dict[str, Any]:
    options, renamed = {}, {}
    for path in _option_paths(control, ()):
        path = path if as_paths else path[-1:]
        stored = [option["alias"] or option["value"] for option in path]
        name, values = class_name(stored), [option["value"] for option in path]
        options[name] = stored if as_paths else stored[0]
        renamed[name if values == stored else class_name(values)] = name
    return {"options": options, "renamed": {a: b for a, b in renamed.items() if a not in options}}


def _option_paths(tag: Tag, above: tuple[Tag, ...]) -> Iterator[tuple[Tag, ...]]:
    for child in tag.children:
        if child.kind in _OPTIONS:
            yield *above, child
            yield from _option_paths(child, (*above, child))
        elif not child["toname"]:  # Another control has options of its own.
            yield from _option_paths(child, above)


def _condition(tag: Tag, aliases: Aliases) -> Condition | None:
    """The tag's condition, with its values as results hold them."""
    when, parent, listed = tag["visiblewhen"], tag["whentagname"], tag["whenchoicevalue"]
    if listed and not when:
        # The editor then looks for this one stored value, in every control.
        return Condition("", (listed,), is_negated=False)
    if when not in ("choice-selected", "choice-unselected"):
        return None
    if tag.kind == "view" and not parent:
        listed = ""  # Any choice at all shows such a View.
    stored = aliases.get(parent, {})
    # The editor does not trim them: "a, b" names "a" and " b".
    values = tuple(stored.get(value, value) for value in listed.split(",")) if listed else ()
    return Condition(parent, values, is_negated=when == "choice-unselected")

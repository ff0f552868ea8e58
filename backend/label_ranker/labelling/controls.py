"""Finds the question in a control tag, with its options and the conditions that show it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from label_ranker.labelling.field_tags import fields_in
from label_ranker.labelling.tags import Tag
from label_ranker.labelling.variables import whole_variable
from label_ranker.questions import QUESTION_KINDS, Question
from label_ranker.questions.base import PATH_MARK, Condition, Control, class_name

_OPTIONS = ("choice", "label")
# The editor ignores `visibleWhen` on a Rating or Labels, though not on a View around them.
_CAN_HIDE = ("view", "choices", "taxonomy")
Objects = Mapping[str, Tag]  # By name.
Aliases = Mapping[str, Mapping[str, str]]


def question_in(tags: Sequence[Tag], objects: Objects, aliases: Aliases) -> Question | None:
    """Read the last of these nested tags. None if it is no control that we learn from."""
    tag = tags[-1]
    kind = next((each for each in QUESTION_KINDS if each.kind == tag.kind), None)
    is_per_part = any(map(tag.has, ("perregion", "peritem", "labeling")))
    if kind is None or is_per_part or any(each.kind == "repeater" for each in tags):
        return None
    conditions = tuple(filter(None, (_condition(t, aliases) for t in tags if t.kind in _CAN_HIDE)))

    def common(*, as_paths: bool = False) -> dict[str, Any]:
        names = {"name": tag["name"], "to_name": tag["toname"]}
        return {"conditions": conditions, **names, **_options(tag, as_paths=as_paths)}

    about = objects.get(tag["toname"])
    is_text = about and about.kind == "text" and whole_variable(about)
    text_field = next(fields_in([about])).name if about and is_text else ""
    return kind.from_control(Control(tag.attributes, text_field, common))


def aliases_in(controls: Iterable[Tag]) -> Aliases:
    """Map each control's values and aliases to what results hold. "" has those of all."""
    aliases: dict[str, dict[str, str]] = {"": {}}
    for control in controls:
        own = aliases.setdefault(control["name"], {})
        for *_, option in option_paths(control):
            stored = option.stored
            # The editor takes the first option that has the name.
            for name in (option["value"], stored):
                own.setdefault(name, stored)
                aliases[""].setdefault(name, stored)
    return aliases


def spelt_out_length(tag: Tag, path: int = 0, conditions: int = 0) -> int:
    """Count the characters once options repeat their parents, and controls their conditions."""
    conditions += len(tag["visiblewhen"]) + len(tag["whentagname"]) + len(tag["whenchoicevalue"])
    own = conditions if tag["toname"] else 0
    if tag.kind in _OPTIONS:
        path += len(tag["value"]) + len(tag["alias"]) + len(PATH_MARK)
        own += path
    return own + sum(spelt_out_length(child, path, conditions) for child in tag.children)


def _options(control: Tag, *, as_paths: bool) -> dict[str, Any]:
    options, renamed = {}, {}
    for path in option_paths(control):
        path = path if as_paths else path[-1:]
        stored = [option.stored for option in path]
        name, values = class_name(stored), [option["value"] for option in path]
        options[name] = stored if as_paths else stored[0]
        renamed[name if values == stored else class_name(values)] = name
    return {"options": options, "renamed": {a: b for a, b in renamed.items() if a not in options}}


def option_paths(tag: Tag, above: tuple[Tag, ...] = ()) -> Iterator[tuple[Tag, ...]]:
    """Yield each option of a control, after the options that it is nested in."""
    for child in tag.children:
        if child.kind in _OPTIONS:
            yield *above, child
            yield from option_paths(child, (*above, child))
        elif not child["toname"]:  # Another control has options of its own.
            yield from option_paths(child, above)


def _condition(tag: Tag, aliases: Aliases) -> Condition | None:
    """Read the condition that shows a tag, with its values as results hold them."""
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

"""The options of `connect`, as a form."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from label_ranker.limits import checked_options
from label_ranker.method import Method
from label_ranker.options import Options


class FormField(NamedTuple):
    name: str
    value: str
    help: str
    choices: tuple[str, ...]
    is_advanced: bool


def form_fields(options: Options, typed: Mapping[str, str]) -> list[FormField]:
    """What was `typed` stays, so that a mistake can be put right."""
    fields = []
    for name, field in Options.model_fields.items():
        value = getattr(options, name)
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        if isinstance(value, bool):
            value, choices = ("yes" if value else "no"), ("no", "yes")
        shown = typed.get(name, "" if value is None else str(value))
        is_advanced = name in (*Method.model_fields, "depth", "text_features", "most_votes")
        fields.append(FormField(name, shown, Options.help_for(name), choices, is_advanced))
    return fields


def typed_options(form: Mapping[str, str]) -> dict[str, Any]:
    """An emptied field goes back to its default."""
    typed = {
        name: form[name].strip() or field.default
        for name, field in Options.model_fields.items()
        if name in form
    }
    return checked_options(typed)

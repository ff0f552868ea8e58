"""The options of `connect`, as a form.

Beside each field, the form sends the value that the field began with. Only the fields that differ
from it are saved, so a form that was left open undoes nobody's change.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args, get_origin

from label_ranker.base.limits import checked_options
from label_ranker.options.table import OPTIONS, Options, help_for


class FormField(NamedTuple):
    name: str
    value: str
    is_edited: bool
    fault: str | None
    help: str
    choices: tuple[str, ...]
    is_advanced: bool


def field_label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def edits(form: Mapping[str, str]) -> dict[str, str]:
    """What was typed in each field that was changed."""
    return {
        name: form[name]
        for name in Options.model_fields
        if name in form and form[name] != form.get(f"was.{name}")
    }


def edited_options(typed: Mapping[str, str]) -> dict[str, Any]:
    """An emptied field goes back to its default."""
    fields = Options.model_fields
    return checked_options({name: typed[name].strip() or fields[name].default for name in typed})


def form_fields(
    options: Options, typed: Mapping[str, str], faults: Mapping[str, str]
) -> list[FormField]:
    """What was `typed` stays as it is. The other fields show the `options`."""
    return [
        FormField(
            name=name,
            value=typed.get(name, options.as_text(name)),
            is_edited=name in typed,
            fault=faults.get(name),
            help=help_for(name),
            choices=_choices(field.annotation),
            is_advanced=OPTIONS[name].is_advanced,
        )
        for name, field in Options.model_fields.items()
    ]


def _choices(annotation: Any) -> tuple[str, ...]:
    if annotation is bool:
        return ("no", "yes")
    return get_args(annotation) if get_origin(annotation) is Literal else ()

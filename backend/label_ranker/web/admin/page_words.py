"""Turns a message's commands and flags into the page's buttons and fields.

Notes, errors and previews are written once, for the command line. To read well here too, they say
"run `label-ranker retrain`" for a command, and use a flag as a noun, as in "lower --votes".
"""

import re

from markupsafe import Markup

from label_ranker.options.table import Options

_BUTTONS = {"retrain": "Retrain now", "pause": "Pause", "disconnect": "Disconnect"}
_FIELDS = {f"--{name.replace('_', '-')}": name for name in (*Options.model_fields, "revisit")}
_COMMAND_OR_FLAG = re.compile(
    r"((?:\b[Rr]un )?`(?:label-ranker|serve) [^`]+`|(?<![^\s(])--[a-z-]+)"
)
_PLAIN_COMMAND = re.compile(r"label-ranker (\w+)(?: \d+)?")
_VERBS = {"Run ": "Press ", "run ": "press ", "": ""}


def field_label(name: str) -> str:
    """Give an option's name as the form shows it."""
    return name.replace("_", " ").capitalize()


def in_page_words(message: object, state: str | None = None) -> Markup:
    """Reword a message as HTML. `state` is the project's, if it is connected."""
    connect = "Resume" if state == "paused" else "Change options" if state else "Connect"
    buttons = _BUTTONS | {"connect": connect}
    parts = _COMMAND_OR_FLAG.split(str(message))
    parts[1::2] = [_on_the_page(mention, buttons) for mention in parts[1::2]]
    return Markup().join(parts)


def _on_the_page(mention: str, buttons: dict[str, str]) -> str:
    if mention.startswith("--"):
        field = _FIELDS.get(mention)
        return Markup("the option <b>{}</b>").format(field_label(field)) if field else mention
    verb, command, _ = mention.split("`")
    plain = _PLAIN_COMMAND.fullmatch(command)
    if plain and plain[1] in buttons:
        return Markup("{}<b>{}</b>").format(_VERBS[verb], buttons[plain[1]])
    return Markup("{}<code>{}</code>").format(verb, command)

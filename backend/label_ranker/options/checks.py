"""Checks the options that a user gives, and says what is wrong with each.

`ranked_batch.method` takes a second to import, so that waits until there is a name to look up.
"""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from label_ranker.errors import Unfit, WrongOptions
from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.options.table import OPTIONS, Options, Scope, names_in
from label_ranker.options.values import percentage
from label_ranker.questions import KINDS_IN_WORDS

_MOST_LISTED = 30  # As many names as keep a message readable.
_SINGLE_LABEL_SCORES = ("expected-error", "expected-log-loss")


def parse_options(typed: Mapping[str, Any]) -> Options:
    """Build options from a user's values, or raise `WrongOptions` with all that are wrong."""
    faults: dict[str, str] = {}
    try:
        options = Options(**typed)
    except ValidationError as error:
        for wrong in error.errors():
            name = str(wrong["loc"][0])
            faults.setdefault(name, f"The option {name} = {typed[name]!r} {_reason(wrong)}.")
    ranking = {n: typed[n] for n in names_in(Scope.RANKING) if n in typed and n not in faults}
    for name, value in Options(**ranking).rank_arguments.items():
        from ranked_batch.method import find_method

        try:
            find_method(**{name: value})
        except ValueError as error:
            text = str(error).replace(repr(value), repr(typed[name]), 1)
            faults[name] = f"{text[0].upper()}{text[1:]}."
    if faults:
        raise WrongOptions(faults)
    return options


def unused_options(options: Options) -> list[str]:
    """Give a note for each ranking option that the others leave without effect."""
    if not (arguments := options.rank_arguments):
        return []
    from ranked_batch.method import find_method

    uses = find_method(**arguments).uses
    return [
        f"Note: {name} {value} has no effect here, with strategy {options.strategy}."
        for name, value in arguments.items()
        if name not in uses
    ]


def checked_config(options: Options, xml: str) -> LabellingConfig:
    """Read a config as the options narrow it, or raise `Unfit` if they cannot work with it."""
    names = [question.name for question in read_config(xml).questions]
    if options.control and options.control not in names:
        raise Unfit(
            "control",
            f"{options.control!r} is no question that can be learnt. This config has "
            f"{listed(names) or 'none'}. Leave it empty for all.",
        )
    config = options.config(xml)
    if options.votes == "adaptive" and not config.questions:
        raise Unfit(
            "votes",
            f"adaptive compares answers to a {KINDS_IN_WORDS} question, and this config has none. "
            "Give a number.",
        )
    if options.prelabel and not config.learnt:
        raise Unfit("prelabel", "needs a question that can be learnt from the data; none can.")
    several = [q.name for q in config.learnt if q.is_multiple and q.has_classes]
    if options.score in _SINGLE_LABEL_SCORES and several:
        raise Unfit(
            "score",
            f"{options.score} cannot rank a question that takes several answers, as "
            f"{several[0]!r} does. Pick another score.",
        )
    return config


def listed(names: list[str]) -> str:
    """Quote the first of these names, for a message."""
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return ", ".join(repr(name[:100]) for name in names[:_MOST_LISTED]) + more


def _reason(wrong: ErrorDetails) -> str:
    if wrong["type"] == "extra_forbidden":
        return f"is unknown; the options are {', '.join(OPTIONS)}"
    reason = wrong["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if OPTIONS[str(wrong["loc"][0])].is_share:
        # A bound of 1 would puzzle someone who typed 150.
        return re.sub(r"[\d.]+$", lambda bound: percentage(float(bound[0])), reason)
    return reason

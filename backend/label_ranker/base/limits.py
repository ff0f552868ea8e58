"""Limits on what is sent to us, and JSON read within them. docs/reference/limits.md lists them."""

import json
import sys
from collections.abc import Collection
from typing import Any

from label_ranker.base.storable import storable
from label_ranker.errors import Problem

KB, MB = 2**10, 2**20
# All are set by judgement, far above real use. The first is above Label Studio's own limit on an
# import, whose tasks it may send on.
MOST_BYTES_WITH_TASKS = 256 * MB
MOST_SETUP_BYTES = 64 * MB
MOST_OTHER_BYTES = 64 * KB
# Extra params also list the tasks whose overlap we must restore, at some 13 characters each.
LONGEST_EXTRA_PARAMS = 16_000_000
LONGEST_OPTION = 1_000
DEEPEST_JSON = 100
# Parsed, a value of three bytes can take sixty.
MOST_JSON_VALUES = 20_000_000


class OverLimit(Problem):
    """Something that was sent to us is too large. The message names the limit."""


class NotJson(Problem):
    """A request's body is not JSON."""


def parse_json(content: bytes, *, only: Collection[str] | None = None) -> Any:
    """Parse JSON within the limits. With `only`, objects drop all other keys, to save memory."""

    def trimmed(pairs: dict[str, Any]) -> dict[str, Any]:
        return {key: pairs[key] for key in only or () if key in pairs}

    if sum(map(content.count, b",[{")) > MOST_JSON_VALUES:
        raise OverLimit(f"The JSON has more than {MOST_JSON_VALUES:,} commas and brackets.")
    too_deep = OverLimit(f"The JSON is nested more than {DEEPEST_JSON} deep.")
    try:
        value = json.loads(content, object_hook=trimmed if only else None)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError, UnicodeDecodeError:
        raise NotJson("The body is not valid JSON.") from None
    except ValueError:
        digits = sys.get_int_max_str_digits()
        raise OverLimit(f"The JSON has a number of more than {digits:,} digits.") from None
    if _is_too_deep(value):
        raise too_deep
    return value


def checked_options(options: dict[str, Any]) -> dict[str, Any]:
    """Refuse options that are too long or too odd to be stored, and quoted in errors."""
    for name, value in options.items():
        for text in (name, str(value)):
            if len(text) > LONGEST_OPTION:
                raise OverLimit(f"The option {name[:40]!r} is over {LONGEST_OPTION:,} characters.")
            if text != storable(text):
                raise Problem(f"The option {name[:40]!r} holds NUL or half of a surrogate pair.")
    return options


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON + 1):
        nests = [each for each in level if isinstance(each, dict | list)]
        if not nests:
            return False
        level = [x for each in nests for x in (each.values() if isinstance(each, dict) else each)]
    return True

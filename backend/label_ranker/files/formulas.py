"""Keeps a spreadsheet from running a cell of a CSV file as a formula."""

import re

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]\s*\S")
_NUMBER = re.compile(r"\s*[-+][\d.,]*\d([eE][-+]?\d+)?%?\s*")


def guarded(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """Take off the apostrophe that `guarded` put there."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text

"""Reads a column of numbers as people write them."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_DASHES = ("-", "--", "\u2013", "\u2014")
_NO_VALUE_WORDS = ("na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n")
# The spellings of "no value" that spreadsheets, databases and statistics programs write.
BLANKS = frozenset({"", "?", *_DASHES, *_NO_VALUE_WORDS})
_NONE_OR_ERROR = re.compile(r"(?i:none)|#[A-Z/0]+[!?]")
_WITH_UNIT = re.compile(r"([-+]?)([$€£¥]?) ?([-+]?[\d.,]*\d[.,]?) ?(\D{0,4})")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_THOUSANDS_DOT = re.compile(r"(?<=\d)(?<!\b0)\.(?=\d{3}(?!\d))")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WHOLE = re.compile(r"[-+]?[1-9]\d*")
_SHOWS_DECIMAL_MARK = {
    ",": re.compile(r"[-+]?([\d.]*,\d+([eE][-+]?\d+)?|[1-9]\d{0,2}(\.\d{3}){2,})"),
    ".": re.compile(r"[-+]?([\d,]*\.\d+([eE][-+]?\d+)?|[1-9]\d{0,2}(,\d{2,3})+,\d{3})"),
}
_LONGEST_NUMBER = 30  # A column whose usual cell has more characters is text.
_LARGEST_NUMBER = 1e100  # Squares of smaller numbers stay finite.
_NUMERIC_SHARE = 0.9  # Of a number column's filled cells. By judgement, to allow stray words.
_FEWEST_TO_DOUBT_A_DOT = 5  # By judgement, fewer values such as 1.125 are decimals.


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers."""

    decimal_mark: str
    unit: str

    def read(self, cells: pd.Series) -> NDArray[np.float64]:
        """Read each cell on its own, as a number or NaN. 1,5 can only have a decimal comma."""
        spellings = _without_unit(*_split_units(cells.tolist()), self.unit)
        marks = ("," if _shown_mark([text]) == "," else self.decimal_mark for text in spellings)
        return _in_range(np.array(list(map(_number, spellings, marks, strict=True))))


@dataclass(frozen=True)
class Numbers:
    """A column's numbers, NaN where it has none.

    `decimal_mark` is the one that the column itself shows. `doubtful` is a value such as 1,250
    if nothing shows how to read it and the answer matters.
    """

    values: NDArray[np.float64]
    decimal_mark: str | None
    doubtful: str | None
    notation: Notation


def read_numbers(cells: pd.Series, decimal_mark: str | None = None) -> Numbers | None:
    """Read a column as numbers, or give None. `decimal_mark` settles doubtful values."""
    codes, distinct = pd.factorize(cells.to_numpy())
    spellings: list[str] = distinct.tolist()
    unit = ""
    try:
        numbers = distinct.astype(np.float64)
    except ValueError:
        # The steps below take seconds on a column of long texts.
        if np.median([len(spelling) for spelling in spellings]) > _LONGEST_NUMBER:
            return None
        numbers = None
        plain, parts = _split_units(spellings)
        units = {part[2] + part[4] for part in parts if part} - {""}
        unit = units.pop() if len(units) == 1 else ""
        spellings = _without_unit(plain, parts, unit)
    shown = _shown_mark(spellings)
    doubtful = None if shown or decimal_mark else _doubtful(spellings)
    mark = shown or decimal_mark or "."
    if numbers is None or mark == ",":
        numbers = np.array([_number(spelling, mark) for spelling in spellings])
    is_missing = np.isnan(numbers)
    is_word = is_missing.copy()
    is_word[is_missing] = [not _is_no_value(text) for text in distinct[is_missing]]
    count = (~is_missing)[codes].sum()
    if count < max(1, _NUMERIC_SHARE * (count + is_word[codes].sum())):
        return None
    return Numbers(_in_range(numbers)[codes], shown, doubtful, Notation(mark, unit))


def _in_range(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(abs(numbers) < _LARGEST_NUMBER, numbers, np.nan)


def _is_no_value(text: str) -> bool:
    return text.lower() in BLANKS or bool(_NONE_OR_ERROR.fullmatch(text))


def _split_units(spellings: list[str]) -> tuple[list[str], list[re.Match[str] | None]]:
    """Drop spaces between thousands, and split each number from its sign and unit."""
    plain = [
        _SPACED_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).replace("\u2212", "-"))
        for text in spellings
    ]
    return plain, [_WITH_UNIT.fullmatch(text) for text in plain]


def _without_unit(plain: list[str], parts: list[re.Match[str] | None], unit: str) -> list[str]:
    if not unit:
        return plain
    return [
        part[1] + part[3] if part and part[2] + part[4] in ("", unit) else text
        for part, text in zip(parts, plain, strict=True)
    ]


def _shown_mark(spellings: list[str]) -> str | None:
    has_commas = "," in "".join(spellings)
    for mark in ",." if has_commas else ".":
        shows = _SHOWS_DECIMAL_MARK[mark].fullmatch
        if any(shows(text) and not _EITHER_WAY.fullmatch(text) for text in spellings):
            return mark
    return None


def _doubtful(spellings: list[str]) -> str | None:
    marked = list(filter(_EITHER_WAY.fullmatch, spellings))
    dotted = [text for text in marked if "." in text]
    # If all are marked alike, a wrong reading scales all alike, and z-scores undo that.
    if len(dotted) in (0, len(marked)) and not any(map(_WHOLE.fullmatch, spellings)):
        return None
    # A program that writes 2 without decimals also writes 1.125, but never 1.250.
    if len(marked) == len(dotted) < _FEWEST_TO_DOUBT_A_DOT:
        marked = [text for text in dotted if text.endswith("0")]
    return next(iter(marked), None)


def _number(text: str, decimal_mark: str) -> float:
    if decimal_mark == ",":
        text = _THOUSANDS_DOT.sub("", text).replace(",", ".")
    try:
        return float(text.replace(",", ""))
    except ValueError:
        return math.nan

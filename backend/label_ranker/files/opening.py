"""Opens a file and hands it to the reader of its format."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pandas.io.common import get_handle

from label_ranker.errors import Problem
from label_ranker.files.delimited import SAMPLE_CHARACTERS, read_delimited, separator_and_header
from label_ranker.files.excel import read_workbook
from label_ranker.files.file_table import MOST_BYTES, FileTable, check_size
from label_ranker.files.flat_export import with_export_roles
from label_ranker.files.json_records import read_json
from label_ranker.files.read_options import ReadOptions
from label_ranker.files.text_size import check_delimited_size, check_json_size

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.\w{2,3})?$", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_MARKUP_START = re.compile(r"\s*<(\?xml|html|!doctype|table)", re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*(\r?\n.*)```\s*", re.DOTALL)
_FORMATS = "CSV, TSV, Excel, JSON or JSON Lines"


def read_table(path: Path, options: ReadOptions) -> FileTable:
    """Read a file of any format that we know, packed or not, as a table."""
    with _unpacked(path) as file:
        if path.is_file():  # A pipe cannot be read twice.
            check_size(path.name, size=path.stat().st_size)
            _refuse_if_too_large(path.name, file, options)
            file.seek(0)
        content = file.read(MOST_BYTES + 1)
    check_size(path.name, size=len(content))
    if content.startswith(_WORKBOOK_STARTS):
        table = read_workbook(path.name, content, options)
    elif options.sheet is not None:
        raise Problem(f"{path.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    else:
        text = _decoded(path.name, content, options.encoding)
        del content  # Up to 500 MB.
        read = read_json if _is_json(path.name, text) else read_delimited
        table = read(path.name, text, options)
    if table.cells.empty:
        raise Problem(f"{path.name} has no rows of data.")
    if not table.records_are_tasks and (options.reviewers or options.imports != "votes"):
        raise Problem(
            f"{path.name} does not say where its labels came from. --imports and --reviewer "
            "need Label Studio's full JSON export."
        )
    return with_export_roles(table)


def _refuse_if_too_large(name: str, file: BinaryIO, options: ReadOptions) -> None:
    """Count a large text file's rows and cells, without holding them in memory."""
    start = file.read(SAMPLE_CHARACTERS)
    if len(start) < SAMPLE_CHARACTERS or start.startswith(_WORKBOOK_STARTS):
        return
    file.seek(0)
    encoding = options.encoding or json.detect_encoding(start)
    # `_decoded` explains what is wrong with an encoding.
    with suppress(LookupError, UnicodeError):
        sample = start.decode(encoding, errors="replace").lstrip("\ufeff")
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        try:
            if _is_json(name, sample):
                check_json_size(name, text)
            elif not _MARKUP_START.match(sample):
                separator, header = separator_and_header(name, sample, options)
                check_delimited_size(name, text, separator, len(header))
        finally:
            text.detach()  # Or it would close the file.


@contextmanager
def _unpacked(path: Path) -> Iterator[BinaryIO]:
    try:
        with get_handle(path, "rb", compression="infer", is_text=False) as file:
            yield file.handle
    except Problem, MemoryError:
        raise
    # The decompressors share no narrower error class.
    except Exception as error:
        raise Problem(f"{path.name} cannot be read: {error}") from None


def _is_json(name: str, text: str) -> bool:
    return bool(_JSON_NAME.search(name) or _JSON_START.match(text))


def _decoded(name: str, content: bytes, encoding: str | None) -> str:
    # The Unicode encodings can be told apart for certain. A guess among the older ones would
    # change letters in the output.
    try:
        text = content.decode(encoding or json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        advice = (
            "Name another --encoding"
            if encoding
            else "Add --encoding cp1252 if Windows wrote it in Western Europe or the Americas"
        )
        raise Problem(
            f"{name}, line {line}, is not {(encoding or error.encoding).upper()} text. {advice}, "
            f"or save it as 'CSV UTF-8'. The file must be {_FORMATS}."
        ) from None
    except LookupError, UnicodeError:
        raise Problem(
            f"The encoding {encoding!r} is unknown. Common ones are utf-8, utf-16, cp1252, "
            "cp1251, mac-roman, shift-jis and gb18030."
        ) from None
    if text.count("\0", 0, 100) > 5 or _MARKUP_START.match(text):
        raise Problem(f"{name} is not {_FORMATS}. Save it in one of these formats.")
    text = text.lstrip("\ufeff")
    return fenced[1] if (fenced := _CODE_FENCE.fullmatch(text)) else text

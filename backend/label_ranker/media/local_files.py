"""Reads the files that tasks name without fetching any: from data URIs and local paths."""

from base64 import b64decode
from pathlib import Path
from urllib.parse import unquote_to_bytes

from label_ranker.media.failures import TooLarge, Unreadable


def read_local_files(files: list[tuple[int, str]]) -> list[bytes | Unreadable]:
    """Give the content of each (task id, address), or why there is none."""
    return [_read_file(address) for _, address in files]


def is_data_uri(address: str) -> bool:
    """Tell whether an address holds the file itself."""
    return address[:5].lower() == "data:"


def read_data_uri(address: str, most_bytes: int) -> bytes:
    """Give the file's content, or raise `Unreadable`."""
    try:
        kind, written = address.split(",", 1)
        content = unquote_to_bytes(written)
        if kind.lower().endswith(";base64"):
            # Browsers also take it with line breaks and without padding.
            bare = b"".join(content.split()).rstrip(b"=")
            content = b64decode(bare + b"=" * (-len(bare) % 4), validate=True)
    except ValueError:
        raise Unreadable("its data URI is malformed") from None
    if len(content) > most_bytes:
        raise TooLarge(most_bytes)
    return content


def _read_file(address: str) -> bytes | Unreadable:
    try:
        if is_data_uri(address):
            return read_data_uri(address, most_bytes=4 * len(address))
        if Path(address).is_file():
            return Path(address).read_bytes()
    except Unreadable as reason:
        return reason
    except OSError as error:
        return Unreadable(f"it cannot be read ({error.strerror})")
    return Unreadable(
        "no such file; give its bytes, a data URI or a local path, as nothing is fetched"
    )

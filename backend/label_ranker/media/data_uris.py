"""Reads data URIs: files that are written out in the task itself."""

from base64 import b64decode
from urllib.parse import unquote_to_bytes

from label_ranker.media.failures import TooLarge, Unreadable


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

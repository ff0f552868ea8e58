"""Reads the files that tasks name without fetching any: from data URIs and local paths."""

from pathlib import Path

from label_ranker.media.data_uris import is_data_uri, read_data_uri
from label_ranker.media.failures import Unreadable


def read_local_files(files: list[tuple[int, str]]) -> list[bytes | Unreadable]:
    """Give the content of each (task id, address), or why there is none."""
    return [_read_file(address) for _, address in files]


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

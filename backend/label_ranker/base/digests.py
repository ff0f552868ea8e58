"""Short fingerprints, to tell whether something has changed."""

import json
from hashlib import blake2b
from typing import Any


def digest(value: Any) -> bytes:
    """Give a 12-byte fingerprint of bytes, or of any value that JSON can hold."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return blake2b(content, digest_size=12).digest()

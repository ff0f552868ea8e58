"""Cuts a text in any script into tokens, and describes each by hashed features."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

HASH_BITS = 20  # A million features, so that few collide. Saved models depend on it.

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
# Accents and vowel signs, which `\w` leaves out.
_MARKS = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*|\S[{_MARKS}]*")
_REPEATS = re.compile(r"(.)\1+")

WORD, SHAPE, PREFIX, SUFFIX, ENDING = PARTS = range(5)
# A feature joins the parts of tokens at these offsets from its own.
FEATURES = (
    *([(0, part)] for part in PARTS),
    *([(offset, part)] for offset in (-1, 1) for part in (WORD, SHAPE)),
    [(-1, SHAPE), (0, SHAPE), (1, SHAPE)],
    [(-1, WORD), (0, SHAPE)],
    [(-1, WORD), (0, WORD)],
)
_MIXER = np.uint32(2_654_435_761)  # Knuth's multiplicative hash.


class Tokens(NamedTuple):
    """The tokens of one text: where each starts and ends, and the hashes of its parts."""

    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    parts: NDArray[np.uint32]  # A row of hashes for each token, and a blank one at the end.


def tokenise(text: str, most: int | None = None) -> Tokens:
    """Cut a text into tokens, and keep the first `most` of them."""
    matches = list(_TOKEN.finditer(text))[:most]
    starts, ends = np.array([match.span() for match in matches], np.int32).reshape(-1, 2).T
    hashes = b"".join([*(_hash_parts(match[0]) for match in matches), bytes(4 * len(PARTS))])
    return Tokens(starts, ends, np.frombuffer(hashes, np.uint32).reshape(-1, len(PARTS)))


def hashed_features(
    texts: list[Tokens], places: NDArray[np.intp] | None = None
) -> NDArray[np.uint32]:
    """Describe each token, or those at `places`, by a row of numbers below 2 ** HASH_BITS."""
    parts = np.concatenate([text.parts for text in texts])
    # The blank rows keep one text's tokens from being the neighbours of another's.
    blanks = np.cumsum([len(text.parts) for text in texts]) - 1
    own = np.delete(np.arange(len(parts)), blanks)
    own = own if places is None else own[places]
    near = {offset: parts.take(own + offset, axis=0) for offset in (-1, 0, 1)}
    features = np.empty((len(FEATURES), len(own)), np.uint32)
    for number, (hashes, sources) in enumerate(zip(features, FEATURES, strict=True)):
        hashes[:] = (number + 1) * int(_MIXER) % 2**32
        for offset, part in sources:
            hashes ^= near[offset][:, part]
            hashes *= _MIXER
    return features.T >> np.uint32(32 - HASH_BITS)


@lru_cache(100_000)
def _hash_parts(token: str) -> bytes:
    word = token.casefold()
    parts = (word, _shape(token), word[:3], word[-3:], word[-2:])
    # Not `hash`, which differs from one process to the next.
    hashes = [crc32(part.encode(errors="surrogatepass")) for part in parts]
    return np.array(hashes, np.uint32).tobytes()


def _shape(token: str) -> str:
    """A token's shape, such as XxXx0 for McCoy2. A caseless letter gives its script's initial."""
    if not token[0].isalnum():
        return token[0]
    kinds = (
        "X" if c.isupper() else "x" if c.islower() else "0" if c.isdigit() else _script(c)
        for c in token[:20]
    )
    return _REPEATS.sub(r"\1", "".join(kinds))


def _script(character: str) -> str:
    return unicodedata.name(character, "?")[0].lower()

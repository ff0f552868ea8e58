"""Counts the words and letter groups of many texts at once, by their hashes, in any script.

The texts become one array of code points, since a Python step for each term would take most of
the time. Counts have a row for each text and a column for each hash, and need no vocabulary.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

_HASH_BITS = 20  # A million columns, so that few terms share one. Model files depend on it.
_COUNT_BITS = 32 - _HASH_BITS
_ODD = np.uint32(0x9E3779B1)  # The golden ratio's bits, as in Knuth's multiplicative hash.
_SPACE = ord(" ")
_LETTER, _SIGN = 1, 2
_FIRST_SYLLABLE = 0x3040  # Kana, Chinese characters and Hangul start here.
# Thai, Lao, Burmese, Khmer, kana and Chinese are written without spaces, so each sign is a word.
_UNSPACED = [(0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x30FF), (0x3400, 0x9FFF)]

Codes = NDArray[np.uint32]
Places = NDArray[np.intp]


def count_words(texts: Sequence[str]) -> sparse.csr_matrix:
    """Count each text's words. In a script without spaces, each sign is a word."""
    codes, starts = _code_points(texts)
    kinds = _kinds().take(codes, mode="clip")
    is_letter, is_sign = kinds == _LETTER, kinds == _SIGN
    letters = codes * is_letter
    # A word's hash is the sum of those of its runs of three letters.
    runs = _mixed(_mixed(_mixed(np.roll(letters, 1)) + letters) + np.roll(letters, -1))
    parts = runs * is_letter + codes * is_sign
    places = np.flatnonzero(is_sign | (is_letter & ~np.roll(is_letter, 1)))
    return _counted(np.add.reduceat(parts, places, dtype=np.uint32), places, starts)


def count_letter_groups(texts: Sequence[str]) -> sparse.csr_matrix:
    """Count runs of four characters in or at the edge of a word, to find stems and compounds."""
    codes, starts = _code_points(texts)
    codes = np.maximum(codes, _SPACE)  # Tabs and line breaks are spaces too.
    second, third, fourth = (np.roll(codes, -offset) for offset in (1, 2, 3))
    pairs = _mixed(_mixed(codes) + second)
    # Where a character is a whole syllable, two make a stem and four would be a phrase.
    is_syllable = np.maximum(codes, second) >= _FIRST_SYLLABLE
    hashes = np.where(is_syllable, pairs, _mixed(pairs + third) + fourth)
    places = np.flatnonzero(is_syllable | ((second != _SPACE) & (third != _SPACE)))
    return _counted(hashes[places], places, starts)


def packed(counts: sparse.csr_matrix) -> list[bytes]:
    """Pack each row of counts into four bytes a term, for the cache."""
    capped = np.minimum(counts.data, 2**_COUNT_BITS - 1).astype(np.uint32)
    data = (counts.indices.astype(np.uint32) << _COUNT_BITS | capped).tobytes()
    starts = (4 * counts.indptr).tolist()
    return [data[start:stop] for start, stop in pairwise(starts)]


def unpacked(encoded: Sequence[bytes]) -> sparse.csr_matrix:
    """Make the matrix of counts again from its `packed` rows."""
    rows = list(encoded)  # Each pass over cached rows would read the store.
    terms = np.frombuffer(b"".join(rows), np.uint32)
    starts = np.cumsum([0, *map(len, rows)]) // 4
    return _matrix(terms % 2**_COUNT_BITS, terms >> _COUNT_BITS, starts)


def _code_points(texts: Sequence[str]) -> tuple[Codes, Places]:
    """Join the texts, with a space on either side of each, and say where each starts."""
    padded = [f" {unicodedata.normalize('NFKC', text).casefold()} " for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    return codes, np.cumsum([0, *map(len, padded)])


@cache
def _kinds() -> NDArray[np.uint8]:
    """Mark each code point as a letter or sign. The last stands for all above, mostly emoji."""
    # Indian scripts write their vowels as marks, at which a regular expression would split words.
    is_letter = [unicodedata.category(chr(code))[0] in "LMN" for code in range(0x10000)]
    kinds = np.where(is_letter, _LETTER, 0).astype(np.uint8)
    for first, last in [*_UNSPACED, (0xFFFF, 0xFFFF)]:
        kinds[first : last + 1] = _SIGN
    return kinds


def _mixed(values: Codes) -> Codes:
    mixed = values * _ODD
    mixed ^= mixed >> 15
    return mixed


def _counted(hashes: Codes, places: Places, starts: Places) -> sparse.csr_matrix:
    row_keys = np.arange(len(starts)) << _HASH_BITS
    keys = np.repeat(row_keys[:-1], np.diff(np.searchsorted(places, starts)))
    cells, counts = np.unique(keys | _mixed(_mixed(hashes)) >> _COUNT_BITS, return_counts=True)
    return _matrix(counts, cells % 2**_HASH_BITS, np.searchsorted(cells, row_keys))


def _matrix(counts: ArrayLike, columns: ArrayLike, starts: Places) -> sparse.csr_matrix:
    shape = (len(starts) - 1, 2**_HASH_BITS)
    return sparse.csr_matrix((counts, columns, starts), shape=shape, dtype=np.float32)

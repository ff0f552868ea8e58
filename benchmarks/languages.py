"""Text that is not English, real and simulated.

The real texts are Debian's translated package descriptions, with the package's section as class.
"""

from email import message_from_string
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

from benchmarks.savings.sets import read_rows
from ranked_batch.arrays import Rows, sample_rows

LANGUAGES = {"German": "de", "Russian": "ru", "Japanese": "ja"}
# An English set, what its letters a to z become, and what a space becomes.
SIMULATED = {
    "banking77 in other Latin letters": ("banking77", "qwertyuiopasdfghjklzxcvbnm", " "),
    "trec in Cyrillic letters": ("trec", "".join(map(chr, range(0x430, 0x44A))), " "),
    "banking77 in Thai letters, unspaced": (
        "banking77",
        "".join(map(chr, range(0xE01, 0xE1B))),
        "",
    ),
}
SECTIONS = 15
MOST_ROWS = 4_000


def read_descriptions(folder: Path, language: str) -> tuple[pd.DataFrame, Rows]:
    """A sample with the one column `text`, in the file's order, and the class numbers."""
    code = LANGUAGES[language]
    rows = _stanzas(folder / f"debian/Translation-{code}", f"Description-{code}").merge(
        _stanzas(folder / "debian/Packages", "Section")
    )
    rows["text"] = rows[f"Description-{code}"].str.replace(r"\n(?: \.\n)? ", " ", regex=True)
    # The packages of one program share most of their description.
    rows = rows[~rows["text"].str[-100:].duplicated()]
    rows = rows[rows["Section"].isin(rows["Section"].value_counts().index[:SECTIONS])]
    rows = rows.iloc[sample_rows(len(rows), MOST_ROWS, seed=0)]
    return rows[["text"]], pd.factorize(rows["Section"], sort=True)[0]


def read_simulated(folder: Path, name: str) -> tuple[pd.DataFrame, Rows]:
    english, letters, space = SIMULATED[name]
    frame, classes = read_rows(folder, english)
    rows = sample_rows(len(frame), MOST_ROWS, seed=0)
    substitution = str.maketrans(dict(zip(ascii_lowercase, letters, strict=True)) | {" ": space})
    texts = frame["text"].iloc[rows].str.lower().str.translate(substitution)
    return texts.to_frame(), classes[rows]


@cache
def _stanzas(path: Path, field: str) -> pd.DataFrame:
    stanzas = map(message_from_string, path.read_text(encoding="utf-8").strip().split("\n\n"))
    names = ["Package", "Description-md5", field]
    return pd.DataFrame([[stanza[name] for name in names] for stanza in stanzas], columns=names)

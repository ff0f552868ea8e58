"""The values of the option `text_features`. It imports nothing slow, as `--help` needs it."""

from typing import Final, Literal

TextFeatures = Literal["joined", "sentences", "tfidf"]
DEFAULT_TEXT_FEATURES: Final = "joined"
TEXT_FEATURES_HELP = (
    "joined suits any language; sentences is for English only; tfidf needs no model and is faster."
)

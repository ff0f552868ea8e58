"""Turns free text into numbers: sentence vectors, the pool's own topics, or TF-IDF."""

from label_ranker.features.encoding import Encoder, Fitted, LoadedOnce
from label_ranker.features.texts.joined import Joined, JoinedEncoder
from label_ranker.features.texts.sentences import SentenceEncoder, Sentences
from label_ranker.features.texts.tfidf import TfidfEncoder, WordWeights
from label_ranker.features.texts.topics import TopicEncoder, Topics
from label_ranker.options.table import Options

# The topics that stand in for a sentence vector. With so many columns, `auto` takes them for text.
_TOPICS_ALONE = 256


class Encoders:
    """The text encoders, around one sentence model."""

    saved_parts = (Joined, Sentences, Topics, WordWeights)

    def __init__(self, pretrained: str) -> None:
        self._name, self._sentences = pretrained, LoadedOnce(pretrained, SentenceEncoder)

    def choose(self, options: Options) -> tuple[Encoder, str | None]:
        """Give the encoder that `text_features` names, or topics and a note if it cannot load."""
        if options.text_features == "tfidf":
            return TfidfEncoder(), None
        if sentences := self._sentences.get():
            is_alone = options.text_features == "sentences"
            return sentences if is_alone else JoinedEncoder(sentences), None
        return TopicEncoder(_TOPICS_ALONE), (
            f"Using TF-IDF topics alone, as the sentence model {self._name} could not be "
            "loaded. Let label-ranker reach huggingface.co, or set LABEL_RANKER_TEXT_MODEL to a "
            "folder that holds the model; then start it again."
        )

    def restore(self, fitted: Fitted | None) -> Encoder:
        """Give the encoder that a saved model was fitted with."""
        if not isinstance(fitted, Joined | Sentences):
            return TopicEncoder(fitted.columns) if isinstance(fitted, Topics) else TfidfEncoder()
        # The model's rounding is scaled to its input, so a batch would sway each task's answer.
        sentences = self._sentences.needed("text_model")
        sentences.tokens_in_batch = 1
        return JoinedEncoder(sentences) if isinstance(fitted, Joined) else sentences

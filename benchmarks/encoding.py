"""Times the text features against fastembed and scikit-learn. `make bench` installs fastembed.

Run it as `python -m benchmarks.encoding DATA_FOLDER`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.command import benchmark, data_folder_argument, print_table
from benchmarks.matrices import matrix_of
from benchmarks.savings.sets import CACHE, read_rows
from benchmarks.timing import wall_and_processor_seconds
from label_ranker.base.settings import Settings
from label_ranker.features.encoding import Encoder
from label_ranker.features.pipeline import TEXTS_AT_ONCE
from label_ranker.features.texts import Encoders
from label_ranker.features.texts.sentences import MODEL_FILE, MOST_TOKENS
from label_ranker.labelling.fields import MAX_TEXT_LENGTH
from label_ranker.options.table import Options
from ranked_batch.arrays import blocks, sample_rows

# A set, and how many of its texts go through the sentence model.
TEXTS = {"short": ("banking77", 3_000), "long": ("20newsgroups", 400)}
SENTENCE_COLUMNS = 384

Encode = Callable[[list[str]], object]


def fastembed(model: str) -> Encode:
    """With the same model file and the same limit on tokens."""
    TextEmbedding.add_custom_model(
        model, PoolingType.MEAN, True, ModelSource(hf=model), SENTENCE_COLUMNS, MODEL_FILE
    )
    peer = TextEmbedding(model, cache_dir=str(CACHE / "fastembed"))
    peer.model.tokenizer.enable_truncation(max_length=MOST_TOKENS)
    return lambda texts: list(peer.embed(texts))


def ours(encoder: Encoder, texts: list[str]) -> object:
    parts = (encoder.encode(texts[block]) for block in blocks(len(texts), TEXTS_AT_ONCE))
    return matrix_of(encoder, [row for part in parts for row in part])


def timed(encode: Encode, texts: list[str]) -> tuple[float, float]:
    """Wall and processor seconds, after a call that loads and warms up."""
    encode(texts[:20])
    return wall_and_processor_seconds(partial(encode, texts))


def rows(folder: Path) -> Iterator[list[str]]:
    model = Settings().text_model
    encoders, embed = Encoders(model), fastembed(model)
    for length, (name, count) in TEXTS.items():
        texts = [text[:MAX_TEXT_LENGTH] for text in read_rows(folder, name)[0]["text"]]
        sample = [texts[row] for row in sample_rows(len(texts), count, seed=0)]
        for peer, encode, some, choices in (
            ("fastembed", embed, sample, ["sentences", "joined"]),
            ("TfidfVectorizer", TfidfVectorizer().fit_transform, texts, ["tfidf"]),
        ):
            peer_wall, peer_cpu = timed(encode, some)
            for choice in choices:
                wall, cpu = timed(
                    partial(ours, encoders.choose(Options(text_features=choice))[0]), some
                )
                yield [
                    *(f"{len(some):,} {length}", choice, f"{wall:.3f}", peer, f"{peer_wall:.3f}"),
                    *(f"{peer_wall / wall:.1f}x", f"{peer_cpu / cpu:.1f}x"),
                ]


@benchmark
@data_folder_argument
def main(folder: Path) -> None:
    """Print the seconds from texts to a matrix, and how many times faster than the peer that is."""
    header = ["Texts", "Features", "Seconds", "Peer", "Its seconds", "Faster", "By CPU time"]
    print_table(header, rows(folder))


if __name__ == "__main__":
    main()

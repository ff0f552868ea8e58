"""Topics that are learnt from the pool's own words, in any language: latent semantic analysis.

Texts that share no word still come out close if their words tend to occur together, so a few
labels go further than with TF-IDF. Dense rows also keep distances fast.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from label_ranker.features.encoding import Encoder
from label_ranker.features.texts.terms import count_letter_groups, count_words, packed, unpacked
from label_ranker.features.texts.tfidf import rarities_of, weighted
from ranked_batch.arrays import blocks, sample_rows
from ranked_batch.process_settings import one_core

# Letter groups are many. In a long text they would fill the store and add little to the words.
_MOST_CHARACTERS_FOR_GROUPS = 1_000
_MOST_TEXTS_TO_LEARN_FROM = 8_000  # This and the next bound the time of the SVD, by judgement.
_MOST_TERMS = 15_000
_TEXTS_AT_ONCE = 10_000  # This bounds only the memory.


@dataclass(frozen=True)
class Topics:
    """A pool's commonest terms, how rare each is, and how much it counts for each topic."""

    terms: NDArray[np.intp]
    rarities: NDArray[np.float32]
    loadings: NDArray[np.float32]  # Terms by topics.
    columns: int  # A pool of few texts has fewer topics than this.

    def matrix(self, encoded: Sequence[bytes]) -> NDArray[np.float32]:
        """Give each text's share in each topic, at unit length."""
        matrix = np.zeros((len(encoded), self.columns), np.float32)
        for block in blocks(len(encoded), _TEXTS_AT_ONCE):
            weights = weighted(unpacked(encoded[block])[:, self.terms], self.rarities)
            matrix[block, : self.loadings.shape[1]] = normalize(weights @ self.loadings)
        return matrix


class TopicEncoder(Encoder):
    """Encodes a text as its term counts, from which a pool's topics are learnt."""

    name = "words and letter groups"

    def __init__(self, topics: int) -> None:
        self._topics = topics

    @staticmethod
    def encode(texts: Sequence[str]) -> list[bytes]:
        """Count each text's words and letter groups."""
        openings = [text[:_MOST_CHARACTERS_FOR_GROUPS] for text in texts]
        return packed(count_words(texts) + count_letter_groups(openings))

    def fit(self, encoded: Sequence[bytes]) -> Topics:
        """Learn the topics from a sample of the pool."""
        sample = unpacked(sample_to_learn_from(encoded))
        texts_with = np.bincount(sample.indices, minlength=1)
        count = np.clip(np.count_nonzero(texts_with), 1, _MOST_TERMS)
        terms = np.argsort(-texts_with, kind="stable")[:count]
        counts = sample[:, terms]
        rarities = rarities_of(counts)
        with one_core():  # The other cores are for live rounds.
            _, _, directions = randomized_svd(
                weighted(counts, rarities),
                self._topics,
                n_iter=1,
                power_iteration_normalizer="LU",
                transpose=True,
                random_state=0,
            )
        return Topics(terms, rarities, np.ascontiguousarray(directions.T), self._topics)


def sample_to_learn_from(encoded: Sequence[bytes]) -> list[bytes]:
    """Draw the texts that topics are learnt from, the same on every run."""
    return [encoded[row] for row in sample_rows(len(encoded), _MOST_TEXTS_TO_LEARN_FROM, seed=0)]

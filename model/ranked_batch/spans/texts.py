"""The entry points: a pool of texts, and the model that their spans give."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Rows, blocks
from ranked_batch.process_settings import one_core
from ranked_batch.spans.examples import Span, TokenExamples, make_examples
from ranked_batch.spans.reading import read_spans, text_uncertainties
from ranked_batch.spans.tagger import Tagger
from ranked_batch.spans.tokens import Tokens, tokenise

EXCERPT_CHARACTERS, EXCERPT_TOKENS = 600, 128  # The most that uncertainty reads; by judgement.
EXCERPTS_AT_ONCE, TEXTS_AT_ONCE = 512, 16  # These bound the memory for probabilities.


class Texts:
    """Texts whose tokens are found when first needed, and kept. Threads may share it.

    Example:
        >>> texts = Texts(["we met Ann today", "we met nobody", "they met Ann too"])
        >>> model = texts.fit({0: [(7, 10, "person")], 1: []})
        >>> model.predict([2])[0][0]
        [(9, 12, 'person')]
    """

    def __init__(self, texts: Sequence[str]) -> None:
        if isinstance(texts, str):
            raise ValueError("texts must be a list of strings; got one string")
        kept = list(texts)
        for row, text in enumerate(kept):
            if not isinstance(text, str):
                raise ValueError(f"texts must hold strings; got {text!r} at position {row}")
        self._length = len(kept)
        whole = self.whole = cache(lambda row: tokenise(kept[row]))
        self.excerpt = cache(
            lambda row: whole(row) if len(kept[row]) <= EXCERPT_TOKENS else _excerpt(kept[row])
        )

    def __len__(self) -> int:
        return self._length

    def fit(
        self, answers: Mapping[int, Sequence[Span]], weights: Mapping[int, float] | None = None
    ) -> SpanModel | None:
        """Learn from each answered row's spans. None while no span covers any text.

        Args:
            answers: (start, end, label) for each span of a row, in code points, end exclusive.
            weights: how far to trust a row's answer, from 0 to 1; 1 for rows that it leaves out.
        """
        rows = np.sort(checks.check_rows("answers", list(answers), len(self))).tolist()
        spans = [[_check_span(span, row) for span in answers[row]] for row in rows]
        given = [(weights or {}).get(row, 1) for row in rows]
        trust = checks.check_weights(given, np.zeros(len(rows), np.intp))
        examples = make_examples([self.whole(row) for row in rows], spans, trust)
        return None if examples is None else SpanModel(self, examples)


class SpanModel:
    """A model of spans that `Texts.fit` has learnt, for those texts. Threads may share it."""

    def __init__(self, texts: Texts, examples: TokenExamples) -> None:
        self._texts, self.labels = texts, examples.labels
        with one_core():
            self.tagger = Tagger(examples)

    def uncertainty(self, rows: ArrayLike) -> Floats:
        """A score in [0, 1] for each row, for `rank`. A long text is judged by an excerpt."""
        parts = [
            text_uncertainties(probabilities, lengths)
            for _, probabilities, lengths in self._tag(rows, self._texts.excerpt, EXCERPTS_AT_ONCE)
        ]
        return np.concatenate([np.empty(0), *parts])

    def predict(self, rows: ArrayLike) -> list[tuple[list[Span], float]]:
        """Each row's spans from left to right, and one confidence in [0, 1] for them all."""
        return [
            read_spans(text, own, self.labels)
            for texts, probabilities, lengths in self._tag(rows, self._texts.whole, TEXTS_AT_ONCE)
            for text, own in zip(texts, np.split(probabilities, lengths.cumsum()[:-1]), strict=True)
        ]

    def _tag(
        self, rows: ArrayLike, tokens_of: Callable[[int], Tokens], at_once: int
    ) -> Iterator[tuple[list[Tokens], Floats, Rows]]:
        numbers = checks.check_rows("rows", rows, len(self._texts)).tolist()
        for block in blocks(len(numbers), at_once):
            texts = [tokens_of(row) for row in numbers[block]]
            lengths = np.array([len(text.starts) for text in texts])
            yield texts, self.tagger.probabilities(texts), lengths


def _excerpt(text: str) -> Tokens:
    """From the middle, as long texts often open and close alike."""
    text = text.strip()
    start = max(0, (len(text) - EXCERPT_CHARACTERS) // 2)
    return tokenise(text[start : start + EXCERPT_CHARACTERS], most=EXCERPT_TOKENS)


def _check_span(span: Any, row: int) -> Span:
    match span:
        case (Integral() as start, Integral() as end, str(label)) if int(start) <= int(end):
            return int(start), int(end), label
    raise ValueError(
        "a span must be (start, end, label): two whole numbers in order and a string; "
        f"got {span!r} in row {row}"
    )

"""The table of kinds of question: those that are voted on, learnt and exported.

To add a kind, write a subclass of `Question` in a file of its own, and list it in `QUESTION_KINDS`.
"""

from label_ranker.questions.base import Label, Question
from label_ranker.questions.choices import Choices
from label_ranker.questions.rating import Rating
from label_ranker.questions.spans import Spans
from label_ranker.questions.taxonomy import Taxonomy

__all__ = ["Choices", "Label", "Question", "Rating", "Spans", "Taxonomy"]

QUESTION_KINDS: list[type[Question]] = [Choices, Taxonomy, Rating, Spans]

_titles = [kind.title for kind in QUESTION_KINDS]
KINDS_IN_WORDS = f"{', '.join(_titles[:-1])} or {_titles[-1]}"

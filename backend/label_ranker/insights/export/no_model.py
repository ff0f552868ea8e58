"""The two reasons why a project has no model to give."""

from label_ranker.errors import Problem
from label_ranker.questions import KINDS_IN_WORDS


class NoModelYet(Problem):
    """More labels will bring one."""

    def __init__(self) -> None:
        super().__init__(
            "There is no model yet: it takes two different labels, and data that can be read."
        )


class NeverAModel(Problem):
    """More labels will not help: the config has no question to learn, or no data to learn from."""

    def __init__(self, *, has_questions: bool) -> None:
        why = (
            "its tasks show only audio, video, PDFs or time series, which cannot be read. To get "
            "one, put vectors in the tasks, and connect with their field in --embedding-field"
            if has_questions
            else f"its config has no {KINDS_IN_WORDS} question"
        )
        super().__init__(f"This project has no model, and labels will never bring one: {why}.")

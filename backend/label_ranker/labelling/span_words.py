"""Finds the words that a span covers."""

from label_ranker.label_studio import payloads
from label_ranker.labelling.config import LabellingConfig
from label_ranker.questions import Question


class SpanWords:
    """The words of one task's spans. `fetched` is its text, if the task holds only an address."""

    def __init__(
        self,
        task: payloads.Task,
        question: Question,
        config: LabellingConfig,
        fetched: str | None = None,
    ) -> None:
        self._task, self._question = task, question
        field = next((each for each in config.fields if each.name == question.text_field), None)
        value = field and (fetched if field.is_url else field.look_up(task.data))
        self.text = "" if value is None else str(value)

    def __call__(self, start: int, end: int) -> str | None:
        """Give the words from the text, or else as an annotation recorded them, or None."""
        if end <= len(self.text):
            return self.text[start:end]
        for annotation in self._task.annotations:
            for value in self._question.values(annotation.result):
                is_this_span = (value.get("start"), value.get("end")) == (start, end)
                if is_this_span and isinstance(words := value.get("text"), str):
                    return words
        return None

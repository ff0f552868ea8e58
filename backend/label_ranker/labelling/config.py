"""Reads a labelling config: which questions are asked, and which task data is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from label_ranker.labelling.controls import aliases_in, question_in, spelt_out_length
from label_ranker.labelling.data_kinds import OPAQUE, VECTOR
from label_ranker.labelling.field_tags import shown_fields
from label_ranker.labelling.fields import Field
from label_ranker.labelling.form import Form
from label_ranker.labelling.tags import check_limit, read_tags
from label_ranker.labelling.variables import whole_variable
from label_ranker.questions import Label, Question
from label_ranker.questions.base import Region

MOST_CONTROLS = 5_000  # This and the next bound the time to read a config, far above any real one.
LONGEST_SPELT_OUT = 20_000_000
# These have a toName, but only arrange or comment on another control's answer.
_NOT_CONTROLS = {"filter", "shortcut", "relations"}


@dataclass(frozen=True)
class LabellingConfig:
    """What we know of a project's form: the questions that it asks and the fields that it shows."""

    questions: tuple[Question, ...]
    # The other controls, as their names and tags.
    unlearnt: tuple[tuple[str, str], ...]
    fields: tuple[Field, ...]
    # The config before `narrowed` left questions out.
    whole: LabellingConfig | None = None

    @property
    def read_fields(self) -> tuple[Field, ...]:
        """The fields that tasks are compared by. File names serve only if nothing else does."""
        vectors = tuple(field for field in self.fields if field.kind == VECTOR)
        readable = tuple(field for field in self.fields if field.kind != OPAQUE)
        is_enough = not all(field.is_optional for field in readable)
        return vectors or (readable if is_enough else self.fields)

    @property
    def learnt(self) -> tuple[Question, ...]:
        """The questions that a model is fitted to."""
        return self.questions if self.read_fields[0].kind != OPAQUE else ()

    @cached_property
    def span_fields(self) -> set[str]:
        """The names of the fields in which spans are marked."""
        return {question.text_field for question in self.questions if question.text_field}

    @property
    def takes_scores(self) -> bool:
        """Whether there is work that only another model's scores can say is hard."""
        return bool(self.unlearnt) or not self.learnt

    @property
    def in_asking_order(self) -> tuple[Question, ...]:
        """The questions, each after those that it depends on."""
        return self._form.questions

    def narrowed(self, control: str, embedding_field: str) -> LabellingConfig:
        """Apply the options of these two names. A control that is not there narrows nothing."""
        config = self
        if chosen := tuple(question for question in self.questions if question.name == control):
            config = replace(config, questions=chosen, unlearnt=(), whole=self.whole or self)
        if embedding_field:
            others = (field for field in self.fields if field.name != embedding_field)
            config = replace(config, fields=(*others, Field(embedding_field, VECTOR)))
        return config

    def parents(self, question: Question) -> tuple[Question, ...]:
        """List the questions whose labels, directly or through others, show or hide this one."""
        return self._form.parents(question)

    def is_shown(self, question: Question, labels: Mapping[str, Label]) -> bool:
        """Whether the form shows `question`, given other questions' labels by their names.

        It is true if that cannot be told, because the parent is not among `questions`.
        """
        return not question.conditions or self._form.shown(labels)[question.name] is not False

    def as_asked(self, labels: Mapping[str, Label]) -> dict[str, Label]:
        """Give these labels, with `not_asked` for each sub-question that they are known to hide."""
        asked = dict(labels)
        for question in (each for each in self.in_asking_order if each.conditions):
            is_known = all(parent.name in asked for parent in self.parents(question))
            if is_known and not self.is_shown(question, asked):
                asked[question.name] = question.not_asked
        return asked

    def labels(self, result: Any) -> dict[str, Label]:
        """Read from an annotation's result the label of each question that it answers.

        A hidden sub-question has the label NOT_ASKED, or [] if its labels are lists, whatever
        the annotation still holds for it.
        """
        # The annotation also answers the parents that `narrowed` left out.
        is_conditional = any(question.conditions for question in self.questions)
        form = (self.whole if self.whole and is_conditional else self)._form
        labels = {question.name: question.label(result) for question in form.questions}
        shown = form.shown(labels)
        for question in self.questions:
            name = question.name
            # Where we cannot read the parent, a missing answer is the only sign.
            is_hidden = shown[name] is False or (shown[name] is None and labels[name] is None)
            if is_hidden and result:
                labels[name] = question.not_asked
        return {q.name: labels[q.name] for q in self.questions if labels[q.name] is not None}

    def result(self, labels: Mapping[str, Label], shown: Mapping[str, str]) -> list[Region]:
        """Write labels as the form could submit them, without sub-questions that they hide."""
        answered = [question for question in self.in_asking_order if question.name in labels]
        regions = {q.name: q.result(labels[q.name], shown) for q in answered}
        # Read back, since a class that the config has lost is not written and so shows nothing.
        is_shown = self._form.shown({q.name: q.label(regions[q.name]) for q in answered})
        return [r for name, own in regions.items() if is_shown[name] is not False for r in own]

    @cached_property
    def _form(self) -> Form:
        whole, own = self.whole or self, {question.name for question in self.questions}
        other_kinds = {tag.lower() for _, tag in whole.unlearnt}
        other_kinds |= {question.kind for question in whole.questions if question.name not in own}
        return Form(self.questions, has_other_choices="choices" in other_kinds)


@lru_cache(maxsize=64)
def read_config(xml: str) -> LabellingConfig:
    """Read a labelling config's XML, or raise `UnsupportedConfig`."""
    root = read_tags(xml)
    check_limit(
        spelt_out_length(root), LONGEST_SPELT_OUT, "characters in its options' paths and conditions"
    )
    paths = list(root.walk())
    fields = shown_fields(paths)
    objects = {path[-1]["name"]: path[-1] for path in paths if not path[-1]["toname"]}
    controls = [path for path in paths if path[-1]["toname"] and path[-1].kind not in _NOT_CONTROLS]
    check_limit(len(controls), MOST_CONTROLS, "controls")
    # Options that come from the task differ from one to the next.
    per_task = {id(tag) for path in paths if whole_variable(path[-1]) for tag in path}
    aliases = aliases_in(path[-1] for path in controls)
    asked = [
        (path[-1], None if id(path[-1]) in per_task else question_in(path, objects, aliases))
        for path in controls
    ]
    return LabellingConfig(
        questions=tuple(question for _, question in asked if question),
        unlearnt=tuple((tag["name"], tag.spelling) for tag, question in asked if not question),
        fields=fields,
    )

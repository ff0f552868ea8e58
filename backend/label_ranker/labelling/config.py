"""Reads a labelling config: which questions are asked, and which task data is shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from label_ranker.labelling.controls import question_in, spelt_out_length
from label_ranker.labelling.fields import Field, Kind, fields_in, whole_variable
from label_ranker.labelling.questions import NOT_ASKED, Condition, Label, Question, Region
from label_ranker.labelling.tags import Tag, UnsupportedConfig, check_limit, read_tags

MOST_CONTROLS = 5_000
MOST_FIELDS = 5_000
LONGEST_SPELT_OUT = 20_000_000
# These have a toName, but only arrange or comment on another control's answer.
_NOT_CONTROLS = {"filter", "shortcut", "relations"}


@dataclass(frozen=True)
class LabellingConfig:
    questions: tuple[Question, ...]
    # The other controls, as their names and tags.
    unlearnt: tuple[tuple[str, str], ...]
    fields: tuple[Field, ...]

    @property
    def read_fields(self) -> tuple[Field, ...]:
        """Those that tasks are compared by. File names serve only if there is nothing else."""
        vectors = tuple(field for field in self.fields if field.kind == Kind.VECTOR)
        return vectors or tuple(f for f in self.fields if f.kind != Kind.OPAQUE) or self.fields

    @property
    def learnt(self) -> tuple[Question, ...]:
        """The questions that a model is fitted to."""
        return self.questions if self.read_fields[0].kind != Kind.OPAQUE else ()

    @property
    def takes_scores(self) -> bool:
        """Whether there is work that only another model's scores can say is hard."""
        return bool(self.unlearnt) or not self.learnt

    def narrowed(self, control: str, embedding_field: str) -> "LabellingConfig":
        """As these two options ask. A control that is not there narrows nothing."""
        config = self
        if chosen := tuple(question for question in self.questions if question.name == control):
            config = replace(config, questions=chosen, unlearnt=())
        if embedding_field:
            others = (field for field in self.fields if field.name != embedding_field)
            config = replace(config, fields=(*others, Field(embedding_field, Kind.VECTOR)))
        return config

    def labels(self, result: Any) -> dict[str, Label]:
        """An annotation's answer to each question that it answers."""
        labels = {question.name: question.label(result) for question in self.questions}
        for question in self.questions:
            if labels[question.name] is None and question.conditions and result:
                labels[question.name] = NOT_ASKED
        return {name: label for name, label in labels.items() if label is not None}

    def result(self, labels: Mapping[str, Label], shown: Mapping[str, str]) -> list[Region]:
        """What a form could submit: a sub-question is answered only if the others show it."""
        regions: list[Region] = []
        given: dict[Question, list[str]] = {}
        for question in sorted(self.questions, key=lambda question: bool(question.conditions)):
            is_shown = all(_holds(condition, given) for condition in question.conditions)
            if is_shown and question.name in labels:
                own = question.result(labels[question.name], shown)
                regions += own
                given[question] = question.classes(labels[question.name]) if own else []
        return regions


def _holds(condition: Condition, given: Mapping[Question, list[str]]) -> bool:
    is_chosen = any(
        not condition.values or name in (parent.renamed.get(v, v) for v in condition.values)
        for parent, names in given.items()
        if parent.kind == "choices" and condition.parent in ("", parent.name)
        for name in names
    )
    return is_chosen != condition.is_negated


@lru_cache(maxsize=64)
def read_config(xml: str) -> LabellingConfig:
    root = read_tags(xml)
    check_limit(
        spelt_out_length(root), LONGEST_SPELT_OUT, "characters in its options' paths and conditions"
    )
    paths = list(root.walk())
    fields = _fields(path[-1] for path in paths)
    objects = {path[-1]["name"]: path[-1] for path in paths if not path[-1]["toname"]}
    controls = [path for path in paths if path[-1]["toname"] and path[-1].kind not in _NOT_CONTROLS]
    check_limit(len(controls), MOST_CONTROLS, "controls")
    # Options that come from the task differ from one to the next.
    per_task = {id(tag) for path in paths if whole_variable(path[-1]["value"]) for tag in path}
    asked = [
        (path[-1], None if id(path[-1]) in per_task else question_in(path, objects))
        for path in controls
    ]
    return LabellingConfig(
        questions=tuple(question for _, question in asked if question),
        unlearnt=tuple((tag["name"], tag.spelling) for tag, question in asked if not question),
        fields=fields,
    )


def _fields(tags: Iterable[Tag]) -> tuple[Field, ...]:
    fields: dict[str, Field] = {}
    for field in (field for tag in tags for field in fields_in(tag)):
        # A heading may show the address of the file that another tag shows.
        earlier = fields.get(field.name)
        if earlier is None or (earlier.kind == Kind.TEXT and not earlier.is_url):
            fields[field.name] = field
            check_limit(len(fields), MOST_FIELDS, "fields")
    if not fields:
        raise UnsupportedConfig(
            "The labelling config shows no task data. Set one under Settings > Labeling Interface."
        )
    return tuple(fields.values())

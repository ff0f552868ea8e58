"""The review list: a page of doubtful or settled labels, with what it takes to judge them."""

from collections.abc import Mapping
from math import ceil
from typing import Any, Literal

from pydantic import BaseModel

from label_ranker.insights.findings import Findings
from label_ranker.insights.review_list.doubts import DoubtedLabel, Kind
from label_ranker.insights.task_views import TaskView, task_views
from label_ranker.label_studio import payloads
from label_ranker.labelling.annotations import ReadAnnotation, rulings_by_task
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.form_consensus import were_shown
from label_ranker.labelling.origins import RULINGS, Origin
from label_ranker.labelling.read_task import oldest_first
from label_ranker.labelling.span_words import SpanWords
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.questions import Label, Question
from label_ranker.runtime.service import Service

PAGE_SIZE = 10
_CONTEXT = 30  # Characters on each side of a span.
Shown = Literal["open", "settled"]


class MarkedSpan(BaseModel):
    """A span as its words, with a little of the text `before` and `after` them."""

    before: str
    words: str
    after: str
    label: str
    is_disputed: bool  # Some other choice lacks it.


class Choice(BaseModel):
    """A label to pick. `label` is as the export writes it."""

    label: Any
    text: str
    spans: list[MarkedSpan]
    voters: list[str]
    is_current: bool


class ReviewItem(BaseModel):
    """`choices` starts with the task's present label. `classes` has all that the form offers."""

    task_id: int
    question: str
    kind: Kind
    confidence: float
    task: TaskView
    choices: list[Choice]
    classes: list[str]
    is_multiple: bool


class ReviewPage(BaseModel):
    open: int
    settled: int
    page: int
    pages: int
    items: list[ReviewItem]


def review_page(service: Service, project_id: int, shown: Shown, page: int) -> ReviewPage:
    """Open labels come least sure first, and settled ones newest first."""
    store = service.store
    config = store.projects.get(project_id).config
    rulings = store.tasks(project_id).answers(RULINGS)
    doubted = map(DoubtedLabel._make, store.reviews(project_id).doubts())
    lists = {"open": _unsettled(list(doubted), rulings, config), "settled": _decided(rulings)}
    pages = max(1, ceil(len(lists[shown]) / PAGE_SIZE))
    page = min(max(page, 1), pages)
    listed = lists[shown][(page - 1) * PAGE_SIZE :][:PAGE_SIZE]
    return ReviewPage(
        open=len(lists["open"]),
        settled=len(lists["settled"]),
        page=page,
        pages=pages,
        items=_items(service, project_id, listed) if listed else [],
    )


def _unsettled(
    doubted: list[DoubtedLabel], rulings: list[ReadAnnotation], config: LabellingConfig
) -> list[DoubtedLabel]:
    """Leave out what has been settled since the last review, or hidden by a settled parent."""
    ruled = rulings_by_task(rulings)
    questions = {question.name: question for question in config.questions}

    def is_open(question: Question, labels: Mapping[str, Label]) -> bool:
        if question.name in labels:
            return False
        parents_are_settled = all(parent.name in labels for parent in config.parents(question))
        return not parents_are_settled or config.is_shown(question, labels)

    return [
        each
        for each in doubted
        if each.question in questions
        and is_open(questions[each.question], ruled.get(each.task_id, {}))
    ]


def _decided(rulings: list[ReadAnnotation]) -> list[DoubtedLabel]:
    """The decisions that stand. A reviewer's later answer in Label Studio replaces one."""
    latest = {(ruling.task_id, name): ruling for ruling in rulings for name in ruling.labels}
    return [
        DoubtedLabel(task_id, name, "settled", ruling.labels[name], 1.0, ruling.labels[name], 0.0)
        for (task_id, name), ruling in sorted(latest.items(), key=lambda each: -each[1].given_at)
        if ruling.origin == Origin.DECISION
    ]


def _items(service: Service, project_id: int, listed: list[DoubtedLabel]) -> list[ReviewItem]:
    # Afresh, since the store keeps only the start of a long text.
    reader = FreshReader(service, project_id)
    tasks = {task.id: task for task in reader.tasks_with_ids({each.task_id for each in listed})}
    read = {task_id: reader.read(task) for task_id, task in tasks.items()}
    views = task_views(service, project_id, reader.config, list(read.values()))
    people = Findings(**service.store.reviews(project_id).report()).crowds[0].annotators
    names = {person.id: person.name for person in people}
    questions = {question.name: question for question in reader.config.questions}
    items = []
    for each in listed:
        if each.task_id not in tasks or each.question not in questions:
            continue
        question, view = questions[each.question], views[each.task_id]
        voters = _voters(each, question, oldest_first([read[each.task_id]]), reader.config, names)
        items.append(
            ReviewItem(
                task_id=each.task_id,
                question=question.name,
                kind=each.kind,
                confidence=each.confidence,
                task=view,
                choices=_choices(tasks[each.task_id], view, question, reader.config, voters),
                classes=list(question.options) if question.has_classes else [],
                is_multiple=question.is_multiple,
            )
        )
    return items


def _voters(
    doubted: DoubtedLabel,
    question: Question,
    answers: list[ReadAnnotation],
    config: LabellingConfig,
    names: Mapping[int, str],
) -> list[tuple[Label, list[str]]]:
    """Each label to offer, with the people who gave it. The present one is first."""
    given = [
        (answer.labels[question.name], answer)
        for answer in were_shown(question, answers, config)
        if answer.is_by_people and answer.origin not in RULINGS and question.name in answer.labels
    ]
    offered = [doubted.label, *(label for label, _ in given)]
    if doubted.kind == "likely wrong":
        offered.append(doubted.rival)
    return [
        (label, [names.get(vote.author or 0, "unnamed") for own, vote in given if own == label])
        for place, label in enumerate(offered)
        if label not in offered[:place]
    ]


def _choices(
    task: payloads.Task,
    view: TaskView,
    question: Question,
    config: LabellingConfig,
    voters: list[tuple[Label, list[str]]],
) -> list[Choice]:
    words = SpanWords(task, question, config, view.texts.get(question.text_field))

    def marked(label: Label) -> list[MarkedSpan]:
        return [
            MarkedSpan(
                before=words.text[max(0, start - _CONTEXT) : start],
                words=words(start, end) or f"characters {start} to {end}",
                after=words.text[end : end + _CONTEXT],
                label=name,
                is_disputed=any(
                    (start, end, name) not in question.marks(other) for other, _ in voters
                ),
            )
            for start, end, name in question.marks(label)
        ]

    return [
        Choice(
            label=question.exported(label),
            text=", ".join(f"{s.label} “{s.words}”" for s in spans) or question.text(label),
            spans=spans,
            voters=names,
            is_current=place == 0,
        )
        for place, (label, names) in enumerate(voters)
        for spans in [marked(label)]
    ]

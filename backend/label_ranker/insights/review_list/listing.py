"""Makes a page of the review list: doubtful or settled labels, and all it takes to judge them."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import BaseModel

from label_ranker.insights.report import ProjectReport
from label_ranker.insights.task_views import TaskView, task_views
from label_ranker.labelling.annotations import ReadAnnotation, rulings_by_task
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.form_consensus import were_shown
from label_ranker.labelling.origins import IMPORTS, RULINGS, Origin
from label_ranker.labelling.read_task import oldest_first
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.labelling.span_words import SpanWords
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.questions import Label, Question
from label_ranker.runtime.service import Service

if TYPE_CHECKING:
    from ranked_batch.crowd.result import Doubtful

PAGE_SIZE = 10  # By judgement: each of a page's tasks is read afresh from Label Studio.
_CONTEXT = 30  # Characters shown on each side of a span: a few words.
ReviewTab = Literal["open", "settled"]
ReviewKind = Literal["disputed", "likely wrong", "settled"]


class LabelToReview(NamedTuple):
    """One task's label for one question, and the likeliest other. It is stored as a row."""

    task_id: int
    question: str
    kind: ReviewKind
    label: Label
    confidence: float
    rival: Label
    rival_confidence: float


def labels_to_review(consensuses: Iterable[QuestionConsensus]) -> list[LabelToReview]:
    """List the disputed and the likely wrong labels of these questions, the least sure first."""
    doubted = []
    for agreed in consensuses:
        by_kind: dict[ReviewKind, list[Doubtful]]
        by_kind = {"disputed": agreed.found.disputed, "likely wrong": agreed.found.likely_wrong}
        for kind, listed in by_kind.items():
            for each in listed:
                label = agreed.label(each.label, each.task), each.confidence
                rival = agreed.label(each.rival, each.task), each.rival_confidence
                doubted.append(LabelToReview(each.task, agreed.question.name, kind, *label, *rival))
    return sorted(doubted, key=lambda each: (each.confidence, each.task_id))


class MarkedSpan(BaseModel):
    """A span as its words, with a little of the text `before` and `after` them."""

    before: str
    words: str
    after: str
    label: str
    is_disputed: bool  # Some other choice lacks it.


class OfferedLabel(BaseModel):
    """A label that the admin can pick. `label` is as the export writes it."""

    label: Any
    text: str
    spans: list[MarkedSpan]
    voters: list[str]
    is_current: bool


class ReviewItem(BaseModel):
    """One label to judge. `choices` starts with the present one; `classes` has the form's."""

    task_id: int
    question: str
    kind: ReviewKind
    confidence: float
    task: TaskView
    choices: list[OfferedLabel]
    classes: list[str]
    is_multiple: bool


class ReviewPage(BaseModel):
    """One page of the list, and how many labels are open and settled in all."""

    open: int
    settled: int
    page: int
    pages: int
    items: list[ReviewItem]


def review_page(service: Service, project_id: int, tab: ReviewTab, page: int) -> ReviewPage:
    """Give one page. Open labels come least sure first, and settled ones newest first."""
    store = service.store
    config = store.projects.get(project_id).config
    rulings = store.tasks(project_id).annotations(RULINGS)
    doubted = map(LabelToReview._make, store.reviews(project_id).doubts())
    lists = {"open": _unsettled(doubted, rulings, config), "settled": _decided(rulings)}
    pages = max(1, ceil(len(lists[tab]) / PAGE_SIZE))
    page = min(max(page, 1), pages)
    listed = lists[tab][(page - 1) * PAGE_SIZE :][:PAGE_SIZE]
    return ReviewPage(
        open=len(lists["open"]),
        settled=len(lists["settled"]),
        page=page,
        pages=pages,
        items=list(_items(service, project_id, listed)) if listed else [],
    )


def _unsettled(
    doubted: Iterable[LabelToReview], rulings: list[ReadAnnotation], config: LabellingConfig
) -> list[LabelToReview]:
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


def _decided(rulings: list[ReadAnnotation]) -> list[LabelToReview]:
    """List the decisions that stand. A reviewer's later annotation in Label Studio replaces one."""
    latest = {(ruling.task_id, name): ruling for ruling in rulings for name in ruling.labels}
    return [
        LabelToReview(task_id, name, "settled", ruling.labels[name], 1.0, ruling.labels[name], 0.0)
        for (task_id, name), ruling in sorted(latest.items(), key=lambda each: -each[1].given_at)
        if ruling.origin == Origin.DECISION
    ]


def _items(service: Service, project_id: int, listed: list[LabelToReview]) -> Iterator[ReviewItem]:
    # Afresh, since the store keeps only the start of a long text.
    store, reader = service.store, FreshReader(service, project_id)
    tasks = {task.id: task for task in reader.tasks_with_ids({each.task_id for each in listed})}
    config, read = reader.config, {task_id: reader.read(task) for task_id, task in tasks.items()}
    views = task_views(list(read.values()), config, store.cache(project_id), service.fetch_files)
    # Only all of the project's imports show which questions were never put to them.
    imports = [a for a in store.tasks(project_id).annotations(IMPORTS) if a.task_id not in read]
    by_task = LabelSnapshot(config, imports + oldest_first(read.values())).by_task
    people = ProjectReport(**store.reviews(project_id).report()).crowds[0].annotators
    names = {person.id: person.name for person in people}
    questions = {question.name: question for question in config.questions}
    for each in listed:
        if each.task_id not in tasks or each.question not in questions:
            continue
        question, view = questions[each.question], views[each.task_id]
        annotations = were_shown(question, by_task.get(each.task_id, []), config)
        words = SpanWords(
            tasks[each.task_id], question, config, view.texts.get(question.text_field)
        )
        yield ReviewItem(
            task_id=each.task_id,
            question=question.name,
            kind=each.kind,
            confidence=each.confidence,
            task=view,
            choices=list(_offered(question, words, _voters(each, annotations, names))),
            classes=list(question.options) if question.has_classes else [],
            is_multiple=question.is_multiple,
        )


def _voters(
    doubted: LabelToReview, annotations: Iterable[ReadAnnotation], names: Mapping[int, str]
) -> list[tuple[Label, list[str]]]:
    """Give each label to offer, with the people who gave it. The present one is first."""
    given = [
        (each.labels[doubted.question], names.get(each.author or 0, "unnamed"))
        for each in annotations
        if each.is_by_people and each.origin not in RULINGS
        if doubted.question in each.labels
    ]
    offered = [doubted.label, *(label for label, _ in given)]
    if doubted.kind == "likely wrong":
        offered.append(doubted.rival)
    return [
        (label, [name for own, name in given if own == label])
        for position, label in enumerate(offered)
        if label not in offered[:position]
    ]


def _offered(
    question: Question, words: SpanWords, voters: list[tuple[Label, list[str]]]
) -> Iterator[OfferedLabel]:
    all_marks = [question.marks(label) for label, _ in voters]
    for position, (label, names) in enumerate(voters):
        spans = [
            MarkedSpan(
                before=words.text[max(0, start - _CONTEXT) : start],
                words=words(start, end) or f"characters {start} to {end}",
                after=words.text[end : end + _CONTEXT],
                label=name,
                is_disputed=any((start, end, name) not in marks for marks in all_marks),
            )
            for start, end, name in all_marks[position]
        ]
        yield OfferedLabel(
            label=question.exported(label),
            text=", ".join(f"{s.label} “{s.words}”" for s in spans) or question.text(label),
            spans=spans,
            voters=names,
            is_current=position == 0,
        )

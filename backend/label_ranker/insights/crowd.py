"""Reports on a project's annotators and on its doubtful labels, for one question."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from statistics import median
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.origins import RULINGS, TRUTHS, VOTES, Origin

if TYPE_CHECKING:
    from ranked_batch.crowd.result import Doubtful

TASKS_LISTED = 50  # By judgement, to keep a status small. The review list has them all.


class Confusion(BaseModel):
    """A mistake that an annotator makes: `given` where the task's label is `label`."""

    label: str
    given: str
    times: int


class Annotator(BaseModel):
    """One person's work, and their accuracy on the `checked` tasks that can show it."""

    id: int
    name: str
    votes: int
    accepted: int
    settled: int = 0  # Tasks on which their annotation was a truth or a ruling, not a vote.
    skips: int
    seconds_a_task: float | None
    checked: int = 0
    accuracy: float | None = None
    interval: tuple[float, float] | None = None
    is_spammer: bool = False
    confusions: list[Confusion] = []


class VoteSummary(BaseModel):
    """A doubtful task's label, the likeliest other one, and the votes for each label."""

    task_id: int
    label: str
    confidence: float
    rival: str
    rival_confidence: float
    votes: dict[str, int]


class CrowdReport(BaseModel):
    """What the votes on one question show. The lists of tasks hold the first `TASKS_LISTED`."""

    question: str | None = None
    votes: int = 0
    classes: dict[str, int] = {}
    agreement: float | None = None
    annotators: list[Annotator] = []
    disputed_count: int = 0
    disputed: list[VoteSummary] = []
    likely_wrong_count: int = 0
    likely_wrong: list[VoteSummary] = []
    split_truths: int = 0  # Tasks whose ground truths differ, and so count as votes.
    shunned_count: int = 0
    shunned: list[int] = []


def describe_crowd(
    annotations: list[ReadAnnotation],
    agreed: QuestionConsensus | None,
    shunned: set[int],
    names: Mapping[int, str],
) -> CrowdReport:
    """Report on one question's votes. With no question, only count each person's work."""
    report = CrowdReport(shunned_count=len(shunned), shunned=sorted(shunned)[:TASKS_LISTED])
    annotators = _annotators(annotations, agreed, names)
    report.annotators = sorted(annotators, key=lambda each: (-each.votes, each.id))
    if agreed is None:
        return report
    question, found = agreed.question, agreed.found
    classes = Counter(name for label in agreed.labels.values() for name in question.classes(label))
    report.question, report.classes = question.name, dict(classes.most_common())
    report.votes, report.agreement = len(agreed.votes), found.agreement
    report.split_truths = len(agreed.split_truths)
    report.disputed_count, report.likely_wrong_count = len(found.disputed), len(found.likely_wrong)
    report.disputed = _summaries(agreed, found.disputed[:TASKS_LISTED])
    report.likely_wrong = _summaries(agreed, found.likely_wrong[:TASKS_LISTED])
    return report


def _summaries(agreed: QuestionConsensus, tasks: list[Doubtful]) -> list[VoteSummary]:
    text = agreed.question.text
    tallies: dict[int, Counter[str]] = {each.task: Counter() for each in tasks}
    for (task_id, _), vote in agreed.votes.items():
        if task_id in tallies:
            tallies[task_id][text(vote.labels[agreed.question.name])] += 1
    return [
        VoteSummary(
            task_id=each.task,
            label=text(agreed.label(each.label, each.task)),
            confidence=each.confidence,
            rival=text(agreed.label(each.rival, each.task)),
            rival_confidence=each.rival_confidence,
            votes=dict(tallies[each.task].most_common()),
        )
        for each in tasks
    ]


def _judged(agreed: QuestionConsensus | None, person: int) -> dict[str, Any]:
    if agreed is None or (judged := agreed.found.annotators.get(person)) is None:
        return {}
    # Spans are confused only with others of their own task.
    confusions = judged.confusions if agreed.question.has_classes else []

    def text(label: Any) -> str:
        return agreed.question.text(agreed.label(label, 0))

    mistakes = [Confusion(label=text(a), given=text(b), times=n) for a, b, n in confusions]
    return judged._asdict() | {"confusions": mistakes}


def _annotators(
    annotations: list[ReadAnnotation], agreed: QuestionConsensus | None, names: Mapping[int, str]
) -> Iterator[Annotator]:
    by_person = defaultdict(list)
    for annotation in annotations:
        if annotation.author is not None:
            by_person[annotation.author].append(annotation)
    for person, own in by_person.items():
        times = [each.seconds for each in own if each.seconds and not each.is_skip]
        counts = {"votes": _tasks(own, VOTES), "settled": _tasks(own, RULINGS | TRUTHS)}
        yield Annotator(
            id=person,
            name=names[person],
            skips=sum(each.is_skip for each in own),
            seconds_a_task=median(times) if times else None,
            accepted=len({a.task_id for a in own if agreed and agreed.question.name in a.accepted}),
            **counts | _judged(agreed, person),
        )


def _tasks(annotations: list[ReadAnnotation], origins: Collection[Origin]) -> int:
    return len({a.task_id for a in annotations if a.origin in origins and not a.is_skip})

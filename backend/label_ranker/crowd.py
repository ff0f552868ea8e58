"""Who and what to look at: the report on a project's annotators and labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import median
from typing import TYPE_CHECKING

from pydantic import BaseModel

from label_ranker.votes import GivenAnswer, latest_votes

if TYPE_CHECKING:
    from ranked_batch.crowd.result import Consensus, Doubtful

TASKS_LISTED = 50


class Confusion(BaseModel):
    label: str
    given: str
    times: int


class Annotator(BaseModel):
    id: int
    name: str
    votes: int = 0
    skips: int
    seconds_a_task: float | None
    checked: int = 0
    accuracy: float | None = None
    interval: tuple[float, float] | None = None
    is_spammer: bool = False
    confusions: list[Confusion] = []


class DoubtfulTask(BaseModel):
    task_id: int
    label: str
    confidence: float
    rival: str
    rival_confidence: float
    votes: dict[str, int]


class Crowd(BaseModel):
    """The lists of tasks hold the first `TASKS_LISTED`."""

    votes: int = 0
    classes: dict[str, int] = {}
    agreement: float | None = None
    annotators: list[Annotator] = []
    disputed_count: int = 0
    disputed: list[DoubtfulTask] = []
    likely_wrong_count: int = 0
    likely_wrong: list[DoubtfulTask] = []
    shunned_count: int = 0
    shunned: list[int] = []


def describe_crowd(
    answers: list[GivenAnswer], found: "Consensus", shunned: set[int], names: Mapping[int, str]
) -> Crowd:
    votes = latest_votes(answers)
    listed = found.disputed[:TASKS_LISTED], found.likely_wrong[:TASKS_LISTED]
    tallies: dict[int, Counter[str | None]] = {d.task: Counter() for some in listed for d in some}
    for (task_id, _), vote in votes.items():
        if task_id in tallies:
            tallies[task_id][vote.label] += 1

    def doubtful(task: "Doubtful") -> DoubtfulTask:
        tally = dict(tallies[task.task].most_common())
        return DoubtfulTask.model_validate({**task._asdict(), "task_id": task.task, "votes": tally})

    return Crowd(
        votes=len(votes),
        classes=dict(Counter(found.labels.values()).most_common()),
        agreement=found.agreement,
        annotators=sorted(_annotators(answers, found, names), key=lambda a: (-a.votes, a.id)),
        disputed_count=len(found.disputed),
        disputed=list(map(doubtful, listed[0])),
        likely_wrong_count=len(found.likely_wrong),
        likely_wrong=list(map(doubtful, listed[1])),
        shunned_count=len(shunned),
        shunned=sorted(shunned)[:TASKS_LISTED],
    )


def _annotators(
    answers: list[GivenAnswer], found: "Consensus", names: Mapping[int, str]
) -> list[Annotator]:
    by_person = defaultdict(list)
    for answer in answers:
        if answer.annotator is not None:
            by_person[answer.annotator].append(answer)
    annotators = []
    for person, own in by_person.items():
        times = [answer.seconds for answer in own if answer.seconds and not answer.is_skip]
        judged = found.annotators[person]._asdict() if person in found.annotators else {}
        judged["confusions"] = [each._asdict() for each in judged.get("confusions", [])]
        annotators.append(
            Annotator(
                id=person,
                name=names[person],
                skips=sum(answer.is_skip for answer in own),
                seconds_a_task=median(times) if times else None,
                **judged,
            )
        )
    return annotators

"""Gathers a connected project's status, which the CLI, the API and the pages all show."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from label_ranker.insights.crowd import CrowdReport
from label_ranker.insights.next_tasks import NextTask, next_tasks
from label_ranker.insights.notes import origin_notes, project_notes, skill_notes
from label_ranker.insights.question_status import (
    QuestionStatus,
    TaskCounts,
    overall_learning,
    question_statuses,
)
from label_ranker.insights.report import LearningReport, ProjectReport
from label_ranker.labelling.config import LabellingConfig
from label_ranker.options.table import Options
from label_ranker.ordering.publishing.held import HELD_SECONDS
from label_ranker.projects import liveness
from label_ranker.runtime.sharing import Shared
from label_ranker.store import Store
from label_ranker.store.states import Phase, Stage
from label_ranker.store.tables import Project

State = Literal["loading", "waiting", "live", "unreadable", "stopped", "paused", "disconnecting"]
# Fewer writes get no progress bar, as they are over before anyone could watch. Set by judgement.
_FEWEST_WRITES_SHOWN = 50


class JobProgress(BaseModel):
    """What the worker is doing for a project, and how far it is."""

    step: str
    done: int
    total: int


class PastRetrain(BaseModel):
    """One retrain that has been ranked."""

    number: int
    by_admin: bool
    labels: int
    ranked_at: str | None
    seconds_to_publish: float | None


class Retrains(BaseModel):
    """The numbers of the last retrain asked for and the last published, and the past ones."""

    requested: int
    published: int
    past: list[PastRetrain]


class LastRound(BaseModel):
    """What the latest round took."""

    seconds_to_rank: float
    writes: int


class Status(BaseModel):
    """All that is known of a connected project. Its fields are the keys of `status --json`."""

    project_id: int
    title: str
    state: State
    backend_is_running: bool
    job: JobProgress | None
    error: str | None
    notes: list[str]
    options: Options
    # Set while Label Studio is not being read: when the counts and the advice last held.
    counts_as_of: str | None
    tasks: int
    tasks_read: int
    tasks_encoded: int
    open_tasks: int
    ranked_tasks: int
    pending_writes: int
    pending_overlaps: int
    labelled_tasks: int
    machine_labelled_tasks: int
    annotations: dict[str, int]  # By origin.
    answers_last_hour: int
    answers_last_day: int
    classes: dict[str, int]
    unseen_classes: list[str]
    skips: int
    active_annotators: int
    questions: list[QuestionStatus]
    learning: LearningReport
    has_model: bool
    next_tasks: list[NextTask]
    crowd: CrowdReport
    more_crowds: list[CrowdReport]  # For the questions after the first.
    retrains: Retrains
    published_at: str | None
    last_round: LastRound | None


def project_status(store: Store, shared: Shared, project_id: int) -> Status:
    """Give one project's status, or raise `NotConnected`. Label Studio is not asked."""
    return _status(store, store.projects.get(project_id), liveness.why_stopped(shared))


def all_statuses(store: Store, shared: Shared) -> list[Status]:
    """Give the status of every connected project."""
    stop_reason = liveness.why_stopped(shared)
    return [_status(store, project, stop_reason) for project in store.projects.all()]


def _status(store: Store, project: Project, stop_reason: str | None) -> Status:
    tasks, slots = store.tasks(project.id), store.slots(project.id)
    config = project.config if project.label_config else LabellingConfig((), (), ())
    tally = tasks.tally(config, HELD_SECONDS)
    report = ProjectReport(**store.reviews(project.id).report())
    crowd, *more_crowds = report.crowds
    provenance = tasks.provenance()
    open_tasks, tasks_read = tasks.count(only_open=True), tasks.count()
    pending = slots.count("outdated")
    state = _state(store, project, open_tasks, is_stopped=bool(stop_reason))
    is_being_read = state not in ("stopped", "paused", "disconnecting") and not project.round_error
    is_idle = state == "paused" or stop_reason
    counts = TaskCounts(tasks_read, tasks.count_rankable(), is_whole=not project.is_loading)
    questions = list(question_statuses(config, report, counts))
    notes = [liveness.UNREADABLE_NOTE] if state == "unreadable" else []
    notes += project_notes(store, project, state, tally)
    notes += [*origin_notes(project, provenance, report.crowds), *skill_notes(config, questions)]
    rounds = [
        LastRound(seconds_to_rank=round(run.ranked_at - run.started_at, 2), writes=run.writes)
        for run in store.projects.rounds(project.id, limit=1)
    ]
    return Status(
        project_id=project.id,
        title=project.title,
        state=state,
        backend_is_running=not stop_reason,
        job=None if is_idle else _job(project, tasks_read, open_tasks, pending),
        error=_error(project, stop_reason),
        notes=notes,
        options=project.options,
        counts_as_of=None if is_being_read else _time(project.changed_at or project.connected_at),
        tasks=project.task_total,
        tasks_read=tasks_read,
        tasks_encoded=project.tasks_encoded,
        open_tasks=open_tasks,
        ranked_tasks=slots.count("served"),
        pending_writes=pending,
        pending_overlaps=project.overlaps_to_write,
        labelled_tasks=tally.labelled if questions else tally.answered,
        machine_labelled_tasks=provenance.labelled_by_machine,
        annotations={origin.value: count for origin, count in provenance.annotations.items()},
        answers_last_hour=tally.last_hour,
        answers_last_day=tally.last_day,
        classes=crowd.classes,
        unseen_classes=questions[0].unseen_classes if questions else [],
        skips=tally.skips,
        active_annotators=tally.active,
        questions=questions,
        learning=overall_learning(config, questions),
        has_model=report.has_model and bool(config.learnt),
        next_tasks=[] if state == "paused" else next_tasks(store, project, config, report),
        crowd=crowd,
        more_crowds=more_crowds,
        retrains=_retrains(store, project),
        published_at=_time(project.published_at),
        last_round=rounds[0] if rounds else None,
    )


def _state(store: Store, project: Project, open_tasks: int, *, is_stopped: bool) -> State:
    if project.phase == Phase.DISCONNECTING:
        return "disconnecting"
    if project.pause_reason:
        return "paused"
    if is_stopped:
        return "stopped"
    if not project.is_loading and not open_tasks:
        return "waiting"
    if project.phase != Phase.LIVE:
        return "loading"
    # While tasks are being read again, what we have of them may be from another config.
    is_unreadable = not project.is_loading and liveness.serves_only_unreadable(store, project.id)
    return "unreadable" if is_unreadable else "live"


def _error(project: Project, stop_reason: str | None) -> str | None:
    if stop_reason and project.error:
        return f"{stop_reason} {project.error.removesuffix(liveness.KEEPS_TRYING)}"
    return stop_reason or project.error


def _job(project: Project, tasks_read: int, open_tasks: int, pending: int) -> JobProgress | None:
    if project.phase == Phase.DISCONNECTING:
        return JobProgress(
            step="Removing our predictions", **project.removal or {"done": 0, "total": 0}
        )
    if project.is_loading:
        return JobProgress(step="Reading tasks", done=tasks_read, total=project.task_total)
    if project.retrain.stage < Stage.RANKED or project.is_encoding:
        return JobProgress(
            step="Encoding and ranking", done=project.tasks_encoded, total=project.task_total
        )
    if pending >= _FEWEST_WRITES_SHOWN or project.retrain.awaits_publishing:
        total = max(pending, min(project.options.depth, open_tasks))
        return JobProgress(step="Publishing", done=total - pending, total=total)
    return None


def _retrains(store: Store, project: Project) -> Retrains:
    past = [
        PastRetrain(
            number=each.number,
            by_admin=each.by_admin,
            labels=each.labels,
            ranked_at=_time(each.ranked_at),
            seconds_to_publish=each.published_at and round(each.published_at - each.ranked_at, 1),
        )
        for each in store.journal(project.id).retrains()
    ]
    return Retrains(
        requested=project.retrain.requested, published=project.retrain.published, past=past
    )


def _time(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else None

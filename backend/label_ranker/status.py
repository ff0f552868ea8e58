"""What there is to say about a connected project, for the CLI and the API."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from label_ranker.crowd import Crowd
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.describing import describe_config
from label_ranker.options import Options
from label_ranker.publishing.held import active_annotators
from label_ranker.store import Store
from label_ranker.store.tables import Phase, Project
from label_ranker.votes import GivenAnswer

State = Literal["loading", "waiting", "live", "paused", "disconnecting"]
_TASKS_NAMED = 5


class Retrains(BaseModel):
    requested: int
    published: int


class Round(BaseModel):
    seconds_to_rank: float
    writes: int


class Status(BaseModel):
    project_id: int
    title: str
    state: State
    error: str | None
    notes: list[str]
    options: Options
    tasks: int
    tasks_read: int
    tasks_encoded: int
    open_tasks: int
    ranked_tasks: int
    pending_writes: int
    pending_overlaps: int
    labelled_tasks: int
    classes: dict[str, int]
    skips: int
    active_annotators: int
    crowd: Crowd
    more_crowds: list[Crowd]  # For the questions after the first.
    retrains: Retrains
    published_at: str | None
    last_round: Round | None


def project_status(store: Store, project: Project) -> Status:
    tasks, slots = store.tasks(project.id), store.slots(project.id)
    answers = tasks.answers()
    crowd, *more_crowds = [Crowd(**each) for each in store.reviews(project.id).report() or [{}]]
    config = project.config if project.label_config else None
    asks = bool(config and config.questions)
    open_tasks = tasks.count(only_open=True)
    state = _state(project, open_tasks)
    published = project.published_at and datetime.fromtimestamp(project.published_at, UTC)
    rounds = [
        Round(seconds_to_rank=round(run.ranked_at - run.started_at, 2), writes=run.writes)
        for run in store.projects.runs(project.id, limit=1)
    ]
    return Status(
        project_id=project.id,
        title=project.title,
        state=state,
        error=project.error,
        notes=_notes(store, project, state, answers) + _config_notes(project, config, answers),
        options=project.options,
        tasks=project.task_total,
        tasks_read=tasks.count(),
        tasks_encoded=project.tasks_encoded,
        open_tasks=open_tasks,
        ranked_tasks=slots.count_served(),
        pending_writes=slots.count_unpublished(),
        pending_overlaps=project.overlaps_to_write,
        labelled_tasks=len(
            {
                answer.task_id
                for answer in answers
                if (answer.labels if asks else not answer.is_skip)
            }
        ),
        classes=crowd.classes,
        skips=sum(answer.is_skip for answer in answers),
        active_annotators=active_annotators(answers),
        crowd=crowd,
        more_crowds=more_crowds,
        retrains=Retrains(requested=project.retrain_requested, published=project.retrain_published),
        published_at=published.isoformat(timespec="seconds") if published else None,
        last_round=rounds[0] if rounds else None,
    )


def _state(project: Project, open_tasks: int) -> State:
    if project.phase == Phase.DISCONNECTING:
        return "disconnecting"
    if project.pause_reason:
        return "paused"
    if not project.is_loading and not open_tasks:
        return "waiting"
    return "live" if project.phase == Phase.LIVE else "loading"


def pause_note(project: Project) -> str:
    return (
        f"Paused, because {project.pause_reason}. Run `label-ranker connect {project.id}` to serve "
        f"our order again, or `label-ranker disconnect {project.id}`."
    )


def _notes(store: Store, project: Project, state: State, answers: list[GivenAnswer]) -> list[str]:
    """What the admin should know, short of an error."""
    by_state: dict[State, str] = {
        "paused": pause_note(project),
        "waiting": "The project has no open tasks. Import some, and they will be ranked.",
        "disconnecting": f"Run `label-ranker disconnect {project.id}` again if it was cut short.",
    }
    notes = [by_state.get(state), project.webhook_note, project.features_note, project.ranking_note]
    notes.append(project.voting_note)
    people = len({answer.annotator for answer in answers})
    if project.voting and 0 < people < project.voting.maximum:
        notes.append(
            f"Each task waits for {project.voting.maximum} people, and only {people} have taken "
            "part. Bring in more, or lower --votes."
        )
    if missing := store.tasks(project.id).with_missing_field():
        named = ", ".join(f"task {i} lacks {field!r}" for i, field in missing[:_TASKS_NAMED])
        more = f", and {len(missing) - _TASKS_NAMED:,} more" if len(missing) > _TASKS_NAMED else ""
        notes.append(
            f"A shown field is missing or empty: {named}{more}. Such tasks are ranked by their "
            "other fields, or come last if they have none."
        )
    return [note for note in notes if note]


def _config_notes(
    project: Project, config: LabellingConfig | None, answers: list[GivenAnswer]
) -> list[str]:
    if config is None:
        return []
    notes: list[str] = []
    if not config.learnt:
        notes += describe_config(config, has_scores=bool(project.other_models))
    if project.options.control not in ("", *(question.name for question in config.questions)):
        notes.append(f"The question {project.options.control!r} is gone, so all others count.")
    blank = sum(not (answer.labels or answer.is_skip) for answer in answers)
    if blank and config.questions and not config.unlearnt:
        notes.append(f"{blank:,} annotations choose no class, so nothing is learnt from them.")
    return notes

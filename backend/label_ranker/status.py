"""What there is to say about a connected project, for the CLI and the API."""

from collections import Counter
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from label_ranker.options import Options
from label_ranker.publishing.held import active_annotators
from label_ranker.store import Store
from label_ranker.store.tables import Phase, Project
from label_ranker.votes import majority_labels

State = Literal["loading", "waiting", "live", "paused", "disconnecting"]
_TASKS_NAMED = 5


class Retrains(BaseModel):
    requested: int
    published: int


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
    labelled_tasks: int
    classes: dict[str, int]
    skips: int
    active_annotators: int
    retrains: Retrains
    published_at: str | None


def project_status(store: Store, project: Project) -> Status:
    tasks, slots = store.tasks(project.id), store.slots(project.id)
    answers = tasks.answers()
    labels = majority_labels(answers)
    open_tasks = tasks.count(only_open=True)
    state = project_state(project, open_tasks)
    published = project.published_at and datetime.fromtimestamp(project.published_at, UTC)
    return Status(
        project_id=project.id,
        title=project.title,
        state=state,
        error=project.error,
        notes=project_notes(store, project, state),
        options=project.options,
        tasks=project.task_total,
        tasks_read=tasks.count(),
        tasks_encoded=project.tasks_encoded,
        open_tasks=open_tasks,
        ranked_tasks=slots.count_served(),
        pending_writes=slots.count_unpublished(),
        labelled_tasks=len(labels),
        classes=dict(Counter(labels.values()).most_common()),
        skips=sum(answer.is_skip for answer in answers),
        active_annotators=active_annotators(answers),
        retrains=Retrains(requested=project.retrain_requested, published=project.retrain_published),
        published_at=published.isoformat(timespec="seconds") if published else None,
    )


def project_state(project: Project, open_tasks: int) -> State:
    if project.phase == Phase.DISCONNECTING:
        return "disconnecting"
    if project.pause_reason:
        return "paused"
    if not project.is_loading and not open_tasks:
        return "waiting"
    return "live" if project.phase == Phase.LIVE else "loading"


def project_notes(store: Store, project: Project, state: State) -> list[str]:
    """What the admin should know, short of an error."""
    by_state: dict[State, str] = {
        "paused": f"Paused, because {project.pause_reason}. Run `label-ranker connect "
        f"{project.id}` to serve our order again, or `label-ranker disconnect {project.id}`.",
        "waiting": "The project has no open tasks. Import some, and they will be ranked.",
        "disconnecting": f"Run `label-ranker disconnect {project.id}` again if it was cut short.",
    }
    notes = [by_state.get(state), project.webhook_note, project.features_note]
    if missing := store.tasks(project.id).with_missing_field():
        named = ", ".join(f"task {i} lacks {field!r}" for i, field in missing[:_TASKS_NAMED])
        more = f", and {len(missing) - _TASKS_NAMED:,} more" if len(missing) > _TASKS_NAMED else ""
        notes.append(
            f"A shown field is missing or empty: {named}{more}. Such tasks are ranked by their "
            "other fields, or come last if they have none."
        )
    return [note for note in notes if note]

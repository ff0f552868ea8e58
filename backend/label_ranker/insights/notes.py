"""What an admin should know of a project, short of an error."""

from collections.abc import Iterator

from label_ranker.base.plurals import counted
from label_ranker.labelling.describing import describe_config
from label_ranker.projects.parking import parked_note
from label_ranker.projects.pausing import pause_note
from label_ranker.projects.prelabels import form_notes
from label_ranker.store import Store
from label_ranker.store.tables import Project
from label_ranker.store.tasks import Tally, Tasks

_TASKS_NAMED = 5


def project_notes(store: Store, project: Project, state: str, tally: Tally) -> list[str]:
    by_state = {
        "paused": pause_note(project),
        "waiting": "The project has no open tasks. Import some, and they will be ranked.",
        "disconnecting": "It is being disconnected. If that is cut short, the worker finishes it.",
    }
    notes = [by_state.get(state), project.webhook_note, project.features_note, project.ranking_note]
    notes.append(project.voting_note)
    if state in ("live", "waiting"):
        notes += form_notes(project)
    if leftover := store.leftovers.find(project.id):
        notes.append(parked_note(leftover))
    if project.refused_options:
        notes.append(
            f"The options in the model's extra params were not taken. {project.refused_options}"
        )
    if state == "paused":
        if project.voting and not project.voting.is_handed_back:
            notes.append("The project's own number of votes a task is being restored.")
    elif project.voting and 0 < tally.people < project.voting.maximum:
        notes.append(
            f"Each task waits for {project.voting.maximum} people, and only "
            f"{counted(tally.people, 'has', 'have')} taken part. Bring in more, or lower --votes."
        )
    if missing := store.tasks(project.id).with_missing_field():
        named = ", ".join(f"task {i} lacks {field!r}" for i, field in missing[:_TASKS_NAMED])
        more = f", and {len(missing) - _TASKS_NAMED:,} more" if len(missing) > _TASKS_NAMED else ""
        notes.append(
            f"A shown field is missing or empty: {named}{more}. Such tasks are ranked by their "
            "other fields, or come last if they have none."
        )
    if project.label_config:
        notes += _config_notes(project, tally, store.tasks(project.id))
    return [note for note in notes if note]


def _config_notes(project: Project, tally: Tally, tasks: Tasks) -> Iterator[str]:
    config = project.config
    if not config.learnt:
        yield from describe_config(config, has_scores=tasks.has_scores())
    if project.options.control not in ("", *(question.name for question in config.questions)):
        yield f"The question {project.options.control!r} is gone, so all others count."
    if tally.blanks and config.questions and not config.unlearnt:
        blanks = counted(tally.blanks, "annotation chooses", "annotations choose")
        yield f"{blanks} no class, and so cannot be learnt from."

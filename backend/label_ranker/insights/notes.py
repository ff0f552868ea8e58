"""Writes the notes in a status: what an admin should know of a project, short of an error."""

from collections.abc import Iterator

from label_ranker.base.plurals import counted, first_few
from label_ranker.insights.crowd import CrowdReport
from label_ranker.insights.question_status import QuestionStatus, quoted_names
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.data_kinds import TEXT
from label_ranker.labelling.describing import describe_config
from label_ranker.labelling.origins import Origin
from label_ranker.projects.parking import parked_note
from label_ranker.projects.pausing import pause_note
from label_ranker.projects.prelabels import form_notes
from label_ranker.store import Store
from label_ranker.store.tables import Project
from label_ranker.store.tasks import Provenance, Tally, Tasks

_TASKS_NAMED = 5  # As many as read well in a sentence.


def project_notes(store: Store, project: Project, state: str, tally: Tally) -> list[str]:
    """Give the notes on a project's state, options, votes and tasks."""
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
        named = first_few([f"task {i} lacks {field!r}" for i, field in missing], _TASKS_NAMED)
        notes.append(
            f"A shown field is missing or empty: {named}. Such tasks are ranked by their "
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


def origin_notes(project: Project, counts: Provenance, crowds: list[CrowdReport]) -> Iterator[str]:
    """Give the notes on annotations that are not what Label Studio makes them look like."""
    if empty := counts.annotations.get(Origin.EMPTY_COPY):
        yield (
            f'"Create Annotations From Predictions" made {counted(empty, "empty annotation")} '
            "from predictions that hold no answer, as ours do. They count for nothing here, but "
            f"Label Studio takes them for answers, and they have closed "
            f"{counted(counts.closed_by_empty_copies, 'task')} with no label. "
            f"`label-ranker reopen {project.id}` deletes just these annotations, which reopens "
            "the tasks."
        )
    if counts.labelled_by_machine:
        yield (
            f"A machine's label is the only one on {counted(counts.labelled_by_machine, 'task')}. "
            "Such labels are no votes, and the model neither learns from them nor is tested on "
            'them. The export gives them the source "machine".'
        )
    imports = counts.annotations.get(Origin.IMPORT)
    if imports and project.options.imports == "votes":
        yield (
            f"Imported annotations count as votes ({imports:,} so far). If they are experts' "
            "labels or a model's, set the option imports to truth or machine."
        )
    if split := max(crowd.split_truths for crowd in crowds):
        yield (
            f"The ground truths disagree on {counted(split, 'task')}. There they count as votes, "
            "and the task is listed as disputed."
        )


def skill_notes(config: LabellingConfig, questions: list[QuestionStatus]) -> Iterator[str]:
    """Give the notes on questions whose model is no better than having none."""
    learnings = [question.learning for question in questions if question.learning]
    if at_chance := [each.question for each in learnings if each.skill == "no better than chance"]:
        note = (
            f"So far the model for {quoted_names(at_chance)} does no better than chance, so do not "
            "rely on its predictions. Check that annotators agree, and that the answer can be told "
            "from the task's data."
        )
        if sum(field.kind == TEXT for field in config.read_fields) > 1:
            note += " A task's texts are read as one, so it cannot learn to choose between them."
        yield note
    for each in learnings:
        if each.skill == "no better than commonest":
            yield (
                f"So far the model for {each.question!r} does no better than always answering "
                f"{each.commonest!r}, so do not rely on its predictions."
            )

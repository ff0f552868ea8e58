"""What connecting or disconnecting would change, in words. Making one changes nothing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from label_ranker.base.plurals import counted
from label_ranker.errors import Problem
from label_ranker.label_studio.client import LabelStudio, NoSuchProject
from label_ranker.label_studio.filters import predicted_by
from label_ranker.label_studio.order_settings import changes_to_serve
from label_ranker.label_studio.payloads import VERSION
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.describing import describe_config
from label_ranker.labelling.read_task import read_task
from label_ranker.options.checks import unused_options
from label_ranker.options.extra_params import Voting
from label_ranker.options.table import Options
from label_ranker.projects.connecting import ConnectionPlan, plan_connection, planned_voting
from label_ranker.projects.disconnecting import forms_may_name_slots, refuse_while_disconnecting
from label_ranker.projects.option_checks import check_fitness
from label_ranker.projects.parking import PARKED_DAYS
from label_ranker.projects.prelabels import only_shown_version
from label_ranker.runtime.service import Service
from label_ranker.store.projects import NotConnected

# How much is read to see whether another model gives scores: a quick look, set by judgement.
_VERSIONS_SAMPLED = 5
_TASKS_SAMPLED = 50


class Proposal(NamedTuple):
    """What an admin is shown before agreeing: how things stand, and what would change."""

    facts: list[str]
    changes: list[str]


class ConnectionProposal(NamedTuple):
    """A proposal to connect, with the plan and the backend's address that carry it out."""

    proposal: Proposal
    plan: ConnectionPlan
    url: str


def propose_connection(
    service: Service,
    project_id: int,
    options: dict[str, Any],
    url: str | None = None,
    *,
    revisit: bool = False,
    keep_paused: bool = False,
) -> ConnectionProposal:
    """Check a connection and describe it. With `keep_paused`, a pause stays in force."""
    refuse_while_disconnecting(service.shared, project_id)
    plan = plan_connection(service.label_studio, service.store, project_id, options)
    if keep_paused and plan.known and plan.known.pause_reason:
        if plan.backend is None:
            raise Problem("Its options are kept in our backend, which was removed. Resume it.")
        plan = replace(plan, stays_paused=True)
    config = check_fitness(service.label_studio, plan)
    service.shared.serving_address()
    voting = planned_voting(service.label_studio, plan, revisit=revisit)
    is_kept = plan.known and not service.settings.backend_url
    url = url or (is_kept and plan.backend and plan.backend.url) or service.default_backend_url()
    has_scores = config.takes_scores and _has_scores(service.label_studio, plan, config)
    facts = [
        f"Project {project_id}, {plan.remote.title!r}: {counted(plan.remote.task_number, 'task')}.",
        *describe_config(config, has_scores=has_scores),
        f"Options: {plan.options.summary}.",
        *unused_options(plan.options),
        *_form_facts(plan),
    ]
    changes = [*_serving_changes(plan, url), *_voting_changes(plan, voting, revisit)]
    if plan.stays_paused:
        changes = ["save the options in our ML backend, and leave the project paused"]
    return ConnectionProposal(Proposal(facts, changes), plan, url)


def propose_disconnection(service: Service, project_id: int, *, purge: bool) -> Proposal:
    """Describe what a disconnect would remove and restore."""
    left = service.store.leftovers.find(project_id)
    try:
        plan = plan_connection(service.label_studio, service.store, project_id, {})
    except NoSuchProject:
        if not (left or service.store.projects.find(project_id)):
            raise
        return Proposal(
            [f"Label Studio no longer has project {project_id}."], ["forget it here too"]
        )
    is_connected = bool(plan.known or plan.backend)
    has_slots = is_connected or VERSION in plan.models.prediction_counts
    if not (has_slots or purge):
        raise NotConnected(project_id)
    changes = ["remove our ML backend and webhook"] if is_connected else []
    if has_slots and (purge or not forms_may_name_slots(service.label_studio, plan)):
        changes.append("delete our predictions")
    elif has_slots:
        changes.append(
            f"move our predictions to a temporary project, and delete that after {PARKED_DAYS} "
            "days, so that forms that are open now can still be submitted"
        )
    if purge and (left or not has_slots):
        changes.append("delete any temporary project that an earlier disconnect left")
    if (voting := plan.voting_before) and not voting.is_handed_back:
        changes.append("close the tasks that we reopened for more votes")
        if voting.original_maximum != voting.maximum == plan.remote.maximum_annotations:
            changes.append(f"set maximum_annotations back to {voting.original_maximum}")
    changes += [
        f"set {name} back to {original!r}"
        for name, original in plan.original
        if getattr(plan.remote, name) != original
    ]
    facts = [f"Project {project_id}, {plan.remote.title!r}."]
    if flags := _origin_flags(plan.options):
        facts.append(
            f"Its options are forgotten. For the same labels, use `label-ranker export {flags}`."
        )
    return Proposal(facts, changes)


def _origin_flags(options: Options) -> str:
    chosen = options.model_dump(include={"imports", "reviewers"}, exclude_defaults=True)
    return " ".join(f"--{name} {value.replace(' ', '')}" for name, value in chosen.items())


def _has_scores(label_studio: LabelStudio, plan: ConnectionPlan, config: LabellingConfig) -> bool:
    """Whether a sample of some other model's predictions holds a score."""
    label_studio = label_studio.with_predictions()
    return any(
        read_task(task, config).score is not None
        for version in list(plan.models.others)[:_VERSIONS_SAMPLED]
        for task in label_studio.first_tasks(
            plan.remote.id, predicted_by(version), limit=_TASKS_SAMPLED
        )
    )


def _form_facts(plan: ConnectionPlan) -> Iterator[str]:
    """Tell where forms will not open as they do now, because Label Studio leaves no way."""
    shown = plan.copied_version
    if shown is not None and plan.models.others.keys() - {shown} and not plan.options.prelabel:
        yield only_shown_version(shown)
    theirs = [backend.title for backend in plan.models.backends if backend != plan.backend]
    if theirs and plan.original.show_collab_predictions:
        yield f"Opening a ranked task will not ask the backend {theirs[0]!r} for a prediction."


def _serving_changes(plan: ConnectionPlan, url: str) -> Iterator[str]:
    yield f"{'update our' if plan.backend else 'add an'} ML backend at {url}, and its webhook"
    yield (
        "keep one prediction on each ranked task, which the task table lists with the others; "
        "its score is its place in the order"
    )
    changes = changes_to_serve(plan.remote.serving, shows_prelabels=plan.shows_prelabels)
    for name, (old, new) in changes.items():
        yield f"change {name} from {old!r} to {new!r}"
    if plan.ends_prelabels_of:
        yield (
            f"END the pre-labels that the backend {plan.ends_prelabels_of!r} makes on demand. To "
            "keep them, first store them with Retrieve Predictions, and show that version"
        )
    if plan.options.prelabel:
        instead = "" if plan.copied_version is None else f", instead of {plan.copied_version!r}'s"
        yield f"show annotators our model's answers as pre-labels{instead}"
    elif plan.copied_version is not None:
        yield f"go on showing the pre-labels of {plan.copied_version!r}, copied into ours"


def _voting_changes(plan: ConnectionPlan, voting: Voting | None, revisit: bool) -> Iterator[str]:
    now = plan.remote.maximum_annotations
    if voting is None:
        if plan.voting_before and not plan.voting_before.is_handed_back:
            yield "close the tasks that we reopened, and restore maximum_annotations"
        return
    if now != voting.maximum:
        yield f"change maximum_annotations from {now} to {voting.maximum}"
    if voting.votes == "adaptive":
        yield f"reopen a task whose label is unsure, for up to {plan.options.most_votes} votes"
    if voting.last_old_answer:
        yield "leave finished tasks finished (--revisit would get them more votes)"
    elif revisit:
        yield "reopen finished tasks that need more votes too"

"""The page that connects a project, resumes it or changes its options.

Beside each field, its form sends the value that the field began with. Only the fields that differ
from it are saved, so a form that was left open undoes nobody's change.
"""

from collections.abc import Callable, Mapping
from functools import partial
from http import HTTPStatus
from typing import Any, Literal, NamedTuple, get_args, get_origin

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from label_ranker.base.digests import digest
from label_ranker.base.limits import checked_options
from label_ranker.errors import Problem, WrongOptions
from label_ranker.options.table import OPTIONS, Options
from label_ranker.projects import connecting
from label_ranker.projects.proposals import ConnectionProposal, propose_connection
from label_ranker.runtime.service import Service
from label_ranker.web.admin.routes import PROJECT, see_page


class FormField(NamedTuple):
    """One option, as connect.html shows it."""

    name: str
    value: str
    is_edited: bool
    fault: str | None
    help: str
    choices: tuple[str, ...]
    is_advanced: bool


def edited_options(typed: Mapping[str, str]) -> dict[str, Any]:
    """Turn what was typed into options. An emptied field goes back to its default."""
    fields = Options.model_fields
    return checked_options({name: typed[name].strip() or fields[name].default for name in typed})


def form_fields(
    options: Options, typed: Mapping[str, str], faults: Mapping[str, str]
) -> list[FormField]:
    """Make a field for each option. It shows what was `typed`, or else the value in `options`."""
    return [
        FormField(
            name=name,
            value=typed.get(name, options.as_text(name)),
            is_edited=name in typed,
            fault=faults.get(name),
            help=OPTIONS[name].help,
            choices=_choices(field.annotation),
            is_advanced=OPTIONS[name].is_advanced,
        )
        for name, field in Options.model_fields.items()
    ]


def add_options_page(pages: Blueprint, service: Service) -> None:
    """Add the page, at one address for connecting and one for changing options."""

    @pages.route(f"{PROJECT}/connect", methods=["GET", "POST"])
    def connect(project_id: int) -> ResponseReturnValue:
        return _preview_or_save(service, project_id, keep_paused=False)

    @pages.route(f"{PROJECT}/options", methods=["GET", "POST"])
    def options(project_id: int) -> ResponseReturnValue:
        service.store.projects.get(project_id)
        return _preview_or_save(service, project_id, keep_paused=True)


def _preview_or_save(
    service: Service, project_id: int, *, keep_paused: bool
) -> ResponseReturnValue:
    """Show what would change. A POST saves the form, if that is still what was shown."""
    is_saving = request.method == "POST"
    form = request.form if is_saving else request.args
    typed = {n: form[n] for n in OPTIONS if n in form and form[n] != form.get(f"was.{n}")}
    revisit = "revisit" in form
    known = service.store.projects.find(project_id)
    propose = partial(propose_connection, service, project_id, keep_paused=keep_paused)
    shown = {"project_id": project_id, "known": known, "keep_paused": keep_paused}
    page = partial(render_template, "connect.html", revisit=revisit, **shown)
    try:
        proposal, plan, url = _with_every_fault(propose, edited_options(typed), revisit=revisit)
        previewed = digest(proposal.changes).hex()
        if is_saving and form.get("previewed") == previewed:
            connecting.connect(service, plan, url, revisit=revisit)
            return see_page("project", project_id=project_id)
    except Problem as problem:
        faults = problem.faults if isinstance(problem, WrongOptions) else {}
        fields = form_fields(known.options if known else Options(), typed, faults)
        return page(fields=fields, problem=problem), HTTPStatus.BAD_REQUEST
    fields = form_fields(plan.options, typed, {})
    return page(fields=fields, proposal=proposal, previewed=previewed, asks_again=is_saving)


def _with_every_fault(
    propose: Callable[..., ConnectionProposal], options: dict[str, Any], *, revisit: bool
) -> ConnectionProposal:
    """Propose, and name all wrong options: one hides later checks, so those run without it."""
    try:
        return propose(options, revisit=revisit)
    except WrongOptions as wrong:
        rest = {name: value for name, value in options.items() if name not in wrong.faults}
        if rest and rest != options:
            try:
                _with_every_fault(propose, rest, revisit=False)
            except WrongOptions as more:
                raise WrongOptions(more.faults | wrong.faults) from None
        raise


def _choices(annotation: Any) -> tuple[str, ...]:
    if annotation is bool:
        return ("no", "yes")
    return get_args(annotation) if get_origin(annotation) is Literal else ()

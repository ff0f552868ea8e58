"""The page that connects a project, resumes it or changes its options."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from label_ranker.base.digests import digest
from label_ranker.errors import Problem, WrongOptions
from label_ranker.options.table import Options
from label_ranker.projects import connecting
from label_ranker.projects.proposals import ConnectionProposal, propose_connection
from label_ranker.runtime.service import Service
from label_ranker.web.admin.actions import PROJECT
from label_ranker.web.admin.forms import edited_options, edits, form_fields


def add_options_page(pages: Blueprint, service: Service) -> None:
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
    """A POST saves the form, unless that would do more or less in Label Studio than was shown."""
    is_saving = request.method == "POST"
    form = request.form if is_saving else request.args
    typed, revisit = edits(form), "revisit" in form
    known = service.store.projects.find(project_id)
    propose = partial(propose_connection, service, project_id, keep_paused=keep_paused)
    page = partial(
        render_template,
        "connect.html",
        project_id=project_id,
        known=known,
        keep_paused=keep_paused,
        revisit=revisit,
    )
    try:
        proposal, plan, url = _with_every_fault(propose, edited_options(typed), revisit=revisit)
        previewed = digest(proposal.changes).hex()
        if is_saving and form.get("previewed") == previewed:
            connecting.connect(service, plan, url, revisit=revisit)
            return redirect(url_for(".project", project_id=project_id), HTTPStatus.SEE_OTHER)
    except Problem as problem:
        faults = problem.faults if isinstance(problem, WrongOptions) else {}
        fields = form_fields(known.options if known else Options(), typed, faults)
        return page(fields=fields, problem=problem), HTTPStatus.BAD_REQUEST
    fields = form_fields(plan.options, typed, {})
    return page(fields=fields, proposal=proposal, previewed=previewed, asks_again=is_saving)


def _with_every_fault(
    propose: Callable[..., ConnectionProposal], options: dict[str, Any], *, revisit: bool
) -> ConnectionProposal:
    """A wrong option hides the checks that come after it, so those are run again without it."""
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

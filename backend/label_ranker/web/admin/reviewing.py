"""The routes of the review list, as a page and in the API."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from label_ranker.base.limits import parse_json
from label_ranker.insights.review_list.decisions import Decisions
from label_ranker.insights.review_list.listing import ReviewPage, Shown, review_page
from label_ranker.insights.task_views import task_image
from label_ranker.runtime.service import Service
from label_ranker.web.admin.actions import PROJECT

_TASK = f"{PROJECT}/tasks/<int(max=9223372036854775807):task_id>"
# Each decision loads the list again, with nearly the same images.
_IMAGE_CACHING = "private, max-age=300"


def add_review_pages(pages: Blueprint, service: Service) -> None:
    @pages.get(f"{PROJECT}/review")
    def review(project_id: int) -> ResponseReturnValue:
        return render_template(
            "review.html",
            project=service.store.projects.get(project_id),
            listed=_asked_page(service, project_id),
            shown=_shown(),
            at=request.args.get("at", 0, type=int),
            just_settled=abs(request.args.get("settled", 0, type=int)),
            just_undone=abs(request.args.get("undone", 0, type=int)),
        )

    @pages.post(f"{_TASK}/settle")
    def settle(project_id: int, task_id: int) -> ResponseReturnValue:
        Decisions(service, project_id).settle(task_id, request.form["question"], _picked_label())
        return _back_to_the_list(project_id, settled=task_id, question=request.form["question"])

    @pages.post(f"{_TASK}/undo")
    def undo(project_id: int, task_id: int) -> ResponseReturnValue:
        Decisions(service, project_id).undo(task_id, request.form["question"])
        return _back_to_the_list(project_id, undone=task_id)

    @pages.get(f"{_TASK}/images/<int:number>")
    def image(project_id: int, task_id: int, number: int) -> ResponseReturnValue:
        content = task_image(service, project_id, task_id, number)
        return Response(content, mimetype="image/png", headers={"Cache-Control": _IMAGE_CACHING})


def add_review_api(api: Blueprint, service: Service) -> None:
    @api.get(f"/api{PROJECT}/review")
    def review(project_id: int) -> ResponseReturnValue:
        return _asked_page(service, project_id).model_dump()

    @api.post(f"/api{_TASK}/settle")
    def settle(project_id: int, task_id: int) -> ResponseReturnValue:
        body = _body("question", "label")
        Decisions(service, project_id).settle(task_id, body["question"], body["label"])
        return "", HTTPStatus.NO_CONTENT

    @api.post(f"/api{_TASK}/undo")
    def undo(project_id: int, task_id: int) -> ResponseReturnValue:
        question = _body("question")["question"]
        Decisions(service, project_id).undo(task_id, question)
        return "", HTTPStatus.NO_CONTENT


def _asked_page(service: Service, project_id: int) -> ReviewPage:
    return review_page(service, project_id, _shown(), request.args.get("page", 1, type=int))


def _shown() -> Shown:
    return "settled" if request.args.get("show") == "settled" else "open"


def _picked_label() -> Any:
    """That of the button that was pressed, or else the ticked classes. Each is sent as JSON."""
    if "label" in request.form:
        return parse_json(request.form["label"].encode())
    return [parse_json(name.encode()) for name in request.form.getlist("ticked")]


def _back_to_the_list(project_id: int, **news: Any) -> ResponseReturnValue:
    news |= {name: request.args.get(name) for name in ("show", "page", "at")}
    address = url_for(".review", project_id=project_id, **news)
    return redirect(address, HTTPStatus.SEE_OTHER)


def _body(*keys: str) -> dict[str, Any]:
    body = parse_json(request.get_data() or b"{}")
    if not isinstance(body, dict) or not body.keys() >= set(keys):
        raise BadRequest(f"The body must be a JSON object with {' and '.join(keys)}.")
    return body

"""The page on which an admin settles doubtful labels."""

from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from label_ranker.base.limits import parse_json
from label_ranker.insights.review_list.decisions import Decisions
from label_ranker.insights.review_list.listing import review_page
from label_ranker.insights.task_views import task_image
from label_ranker.runtime.service import Service
from label_ranker.web.admin.routes import PROJECT, TASK, asked_review_page, see_page

# Each decision loads the list again, with nearly the same images.
_IMAGE_CACHING = "private, max-age=300"


def add_review_page(pages: Blueprint, service: Service) -> None:
    """Add the page, its two forms' routes and the tasks' images."""

    @pages.get(f"{PROJECT}/review")
    def review(project_id: int) -> ResponseReturnValue:
        tab, page = asked_review_page()
        return render_template(
            "review.html",
            project=service.store.projects.get(project_id),
            listed=review_page(service, project_id, tab, page),
            shown=tab,
            at=request.args.get("at", 0, type=int),
            just_settled=abs(request.args.get("settled", 0, type=int)),
            just_undone=abs(request.args.get("undone", 0, type=int)),
        )

    @pages.post(f"{TASK}/settle")
    def settle(project_id: int, task_id: int) -> ResponseReturnValue:
        Decisions(service, project_id).settle(task_id, request.form["question"], _picked_label())
        return _back_to_the_list(project_id, settled=task_id, question=request.form["question"])

    @pages.post(f"{TASK}/undo")
    def undo(project_id: int, task_id: int) -> ResponseReturnValue:
        Decisions(service, project_id).undo(task_id, request.form["question"])
        return _back_to_the_list(project_id, undone=task_id)

    @pages.get(f"{TASK}/images/<int:number>")
    def image(project_id: int, task_id: int, number: int) -> ResponseReturnValue:
        content = task_image(service.store, service.fetch_files, project_id, task_id, number)
        return Response(content, mimetype="image/png", headers={"Cache-Control": _IMAGE_CACHING})


def _picked_label() -> Any:
    """Read the pressed button's label, or else the ticked classes. Each is sent as JSON."""
    if "label" in request.form:
        return parse_json(request.form["label"].encode())
    return [parse_json(name.encode()) for name in request.form.getlist("ticked")]


def _back_to_the_list(project_id: int, **news: Any) -> ResponseReturnValue:
    news |= {name: request.args.get(name) for name in ("show", "page", "at")}
    return see_page("review", project_id=project_id, **news)

"""What the routes of the pages and of the API share."""

from http import HTTPStatus
from typing import Any

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from label_ranker.insights.review_list.listing import ReviewTab
from label_ranker.web.downloads import DOWNLOADS

PROJECT = "/projects/<int(max=999999999):project_id>"
TASK = f"{PROJECT}/tasks/<int(max=9223372036854775807):task_id>"
DOWNLOAD = f"{PROJECT}/<any({', '.join(map(repr, DOWNLOADS))}):name>"


def see_page(endpoint: str, **values: Any) -> ResponseReturnValue:
    """Send the browser on to a page after a POST, so that reloading repeats nothing."""
    return redirect(url_for(f".{endpoint}", **values), HTTPStatus.SEE_OTHER)


def asked_review_page() -> tuple[ReviewTab, int]:
    """Give the tab and the page of the review list that the request asks for."""
    tab: ReviewTab = "settled" if request.args.get("show") == "settled" else "open"
    return tab, request.args.get("page", 1, type=int)

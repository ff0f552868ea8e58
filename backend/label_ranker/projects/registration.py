"""Our two entries in a Label Studio project: the ML backend and its webhook."""

from http import HTTPStatus
from typing import Any

from label_ranker.base.credentials import BACKEND_USER, Login
from label_ranker.errors import Problem
from label_ranker.label_studio.client import LabelStudio
from label_ranker.label_studio.payloads import VERSION, Backend, Models, Webhook
from label_ranker.label_studio.session import Refused, Unreachable
from label_ranker.options.extra_params import ExtraParams

TITLE = "label-ranker"
PROJECT_HEADER = "X-Label-Ranker-Project"


def our_backend(models: Models) -> Backend | None:
    """Give our entry among a project's ML backends, if it has one."""
    return next(iter(our_backends(models)), None)


def our_backends(models: Models) -> list[Backend]:
    """List our entries, oldest first. On a locked SQLite, one request can save two."""
    found = [each for each in models.backends if each.basic_auth_user == BACKEND_USER]
    return sorted(found, key=lambda backend: backend.id)


def remove_twins(label_studio: LabelStudio, models: Models) -> Backend | None:
    """Delete later copies of our backend, and return the one that stays."""
    found = our_backends(models)
    for later in found[1:]:
        if later.url == found[0].url:
            label_studio.delete_backend(later.id)
    return our_backend(models)


def backend_fields(project_id: int, url: str, login: Login, kept: ExtraParams) -> dict[str, Any]:
    """Give the fields of our ML backend's entry, as Label Studio's API takes them."""
    return {
        "project": project_id,
        "url": url,
        "title": TITLE,
        "auth_method": "BASIC_AUTH",
        "basic_auth_user": login.user,
        "basic_auth_pass": login.password,
        "extra_params": kept.dump(),
    }


def save_backend(
    label_studio: LabelStudio, existing: Backend | None, fields: dict[str, Any]
) -> Backend:
    """Add or update our backend, and return the entry that Label Studio really has."""
    # With the version as its title, Label Studio would call the backend for every next task.
    if existing and existing.title != VERSION:
        fields = fields | {"title": existing.title}
    failure = Problem("Label Studio did not keep our backend. Connect again.")
    try:
        label_studio.save_backend(existing.id if existing else None, **fields)
    except (Refused, Unreachable) as error:
        failure = explained(error, fields["url"])
        if existing:
            raise failure from None
    # The answer proves little. Label Studio can save a new backend and still answer 403, if it
    # blocks the webhook, or 500. On a locked SQLite it repeats the request itself, and saves two.
    saved = remove_twins(label_studio, label_studio.models(fields["project"]))
    if saved is None:
        raise failure
    return saved


def is_wrong_secret(error: Problem) -> bool:
    """Tell whether Label Studio reached a backend, which refused its password."""
    return "401 Client Error" in str(error)


def explained(error: Problem, url: str) -> Problem:
    """Say why Label Studio did not save a backend, with the fix if the cause is known."""
    if isinstance(error, Refused) and error.status == HTTPStatus.FORBIDDEN:
        return Problem(
            f"Label Studio refuses a backend at the private address {url}. Restart Label Studio "
            "with ML_BLOCK_LOCAL_IP=false (and SSRF_PROTECTION_ENABLED=false, for webhooks)."
        )
    if "health check failed" in str(error) or "resolve hostname" in str(error):
        return Problem(
            f"Label Studio cannot reach the backend at {url}. Give the address that works from "
            "Label Studio's host with --backend-url or LABEL_RANKER_BACKEND_URL. If that is "
            "another machine or a container, also run `serve --host 0.0.0.0`."
        )
    if is_wrong_secret(error):
        return Problem(
            f"The backend at {url} has another secret. Run this command with the same "
            "LABEL_RANKER_DATA_DIR and LABEL_RANKER_SECRET as `label-ranker serve`."
        )
    return error


def webhook_url(backend_url: str) -> str:
    """Give the address to which Label Studio sends this backend's webhooks."""
    return backend_url.rstrip("/") + "/webhook"


def our_webhooks(label_studio: LabelStudio, project_id: int, backend_url: str) -> list[Webhook]:
    """List a project's webhooks that have our header or go to our address."""
    return [
        webhook
        for webhook in label_studio.webhooks(project_id)
        if PROJECT_HEADER in webhook.headers or webhook.url == webhook_url(backend_url)
    ]


def webhook_headers(project_id: int, login: Login) -> dict[str, str]:
    """Give the headers by which our webhook proves itself and names its project."""
    return {"Authorization": login.header, PROJECT_HEADER: str(project_id)}


def secure_webhook(
    label_studio: LabelStudio, project_id: int, backend_url: str, login: Login
) -> str | None:
    """Leave one webhook of ours, with the secret. If Label Studio refuses it, return why."""
    found = our_webhooks(label_studio, project_id, backend_url)
    for extra in found[1:]:
        label_studio.delete_webhook(extra.id)
    try:
        label_studio.save_webhook(
            found[0].id if found else None,
            project=project_id,
            url=webhook_url(backend_url),
            headers=webhook_headers(project_id, login),
            is_active=True,
            send_for_all_actions=True,
            # We never learn from the body, and making it slows every annotator's submit.
            send_payload=False,
        )
    except Refused as error:
        return explain_webhook_refusal(error, backend_url) or str(error)
    return None


def explain_webhook_refusal(error: Refused, backend_url: str) -> str | None:
    """Say why Label Studio refused our webhook and how to fix it, if the cause is known."""
    effect = "Without a webhook, changes are found by polling, some seconds later."
    if error.status == HTTPStatus.FORBIDDEN:
        return (
            f"Label Studio refuses a webhook to the private address {backend_url}. {effect} "
            "Restart Label Studio with SSRF_PROTECTION_ENABLED=false, then connect again."
        )
    if "url" in error.fields:
        return (
            f"Label Studio takes no webhook to {backend_url}. {effect} Give the backend a host "
            "name with a dot, such as ranker.internal, or an IP address, then connect again."
        )
    return None

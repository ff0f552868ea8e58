"""Finds what stands between a user and a live order, and names the fix. It changes nothing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from label_ranker.base.credentials import Login
from label_ranker.errors import Problem
from label_ranker.label_studio.order_settings import changes_to_serve
from label_ranker.label_studio.session import Refused, Unreachable
from label_ranker.labelling.config import read_config
from label_ranker.options.extra_params import ExtraParams
from label_ranker.options.table import Options
from label_ranker.projects import registration
from label_ranker.projects.liveness import UNREADABLE_NOTE, serves_only_unreadable, why_stopped
from label_ranker.projects.pausing import pause_note
from label_ranker.runtime.service import Service
from label_ranker.store.states import Phase
from label_ranker.store.tables import Project


class Finding(NamedTuple):
    """One thing that should hold, and what to do if it does not."""

    subject: str
    problem: str | None


def examine(service: Service, backend_url: str | None = None) -> Iterator[Finding]:
    """Check the token, the backend, the way to it and each project, yielding as it goes."""
    access = check_access(service)
    running = Finding("The backend is running", why_stopped(service.shared))
    yield from (access, running)
    if access.problem:
        return
    projects = service.store.projects.all()
    urls = {backend_url} if backend_url else {project.backend_url for project in projects}
    some_project = list(service.label_studio.project_titles())[:1]
    if some_project and not running.problem:
        for url in sorted(urls or {service.default_backend_url()}):
            yield _check(f"Label Studio reaches {url}", _reach, service, *some_project, url)
            yield _check(f"Label Studio allows a webhook to {url}", _hook, service, url)
    for project in projects:
        for subject, check in _PROJECT_CHECKS.items():
            yield _check(f"Project {project.id}: {subject}", check, service, project)


def check_access(service: Service) -> Finding:
    """Check that Label Studio answers, and accepts our token."""
    return _check("Label Studio answers and accepts the token", _access, service)


def _check(subject: str, check: Callable[..., object], *arguments: object) -> Finding:
    try:
        check(*arguments)
    except Problem as problem:
        return Finding(subject, str(problem))
    return Finding(subject, None)


def _access(service: Service) -> None:
    try:
        service.label_studio.project_titles()
    except Refused as error:
        raise Problem(
            f"{error} Check that LABEL_STUDIO_URL is the address of Label Studio's home page."
        ) from None


def _reach(service: Service, project_id: int, url: str) -> None:
    # With a wrong password, Label Studio tries the address and then saves nothing.
    probe = Login("doctor", "deliberately-wrong")
    webhooks = service.label_studio.webhooks(project_id)
    try:
        fields = registration.backend_fields(project_id, url, probe, ExtraParams(Options(), None))
        stranger = service.label_studio.save_backend(None, **fields)
    except (Refused, Unreachable) as error:
        if not registration.is_wrong_secret(error):
            raise registration.explained(error, url) from None
    else:
        service.label_studio.delete_backend(stranger.id)
        for made in registration.our_webhooks(service.label_studio, project_id, url):
            if made not in webhooks:
                service.label_studio.delete_webhook(made.id)
        raise Problem(f"Another ML backend answers at {url}. Give ours with --backend-url.")


def _hook(service: Service, url: str) -> None:
    try:
        # Invalid on purpose, so that Label Studio checks the address and saves nothing.
        service.label_studio.save_webhook(None, url=registration.webhook_url(url), actions=["none"])
    except Refused as error:
        if refusal := registration.explain_webhook_refusal(error, url):
            raise Problem(refusal) from None


def _config(service: Service, project: Project) -> None:
    read_config(service.label_studio.project(project.id).label_config)


def _backend(service: Service, project: Project) -> None:
    if registration.our_backend(service.label_studio.models(project.id)) is None:
        raise Problem(f"It was removed under Settings > Model. {_reconnect(project)}")


def _webhook(service: Service, project: Project) -> None:
    wanted = registration.webhook_headers(project.id, service.credentials.backend)
    hooks = registration.our_webhooks(service.label_studio, project.id, project.backend_url)
    if not any(hook.is_active and wanted.items() <= hook.headers.items() for hook in hooks):
        fault = "is switched off or lacks the current secret" if hooks else "is missing"
        raise Problem(f"The webhook {fault}, so only polling finds changes. {_reconnect(project)}")


def _settings(service: Service, project: Project) -> None:
    serving = service.label_studio.project(project.id).serving
    changes = changes_to_serve(serving, shows_prelabels=project.shows_prelabels)
    if changes:
        listed = "; ".join(
            f"{name} is {now!r}, not {wanted!r}" for name, (now, wanted) in changes.items()
        )
        raise Problem(f"They do not: {listed}. {_why_not_served(service, project)}")


def _why_not_served(service: Service, project: Project) -> str:
    if project.phase == Phase.DISCONNECTING:
        return "The project is being disconnected."
    if project.pause_reason:
        return pause_note(project)
    if project.phase == Phase.LIVE:
        return f"They were changed in Label Studio. {_reconnect(project)}"
    if project.is_loading or service.store.tasks(project.id).count(only_open=True):
        return (
            "They are switched once the first tasks are ranked; "
            f"`label-ranker status {project.id}` shows how far that is."
        )
    return "They are switched once there are open tasks to rank. Import some."


def _readable(service: Service, project: Project) -> None:
    if serves_only_unreadable(service.store, project.id):
        raise Problem(f"{UNREADABLE_NOTE} `label-ranker status {project.id}` names the tasks.")


def _last_job(_service: Service, project: Project) -> None:
    if project.error:
        raise Problem(project.error)


def _reconnect(project: Project) -> str:
    return f"Run `label-ranker connect {project.id}` to put it right."


_PROJECT_CHECKS: dict[str, Callable[[Service, Project], None]] = {
    "the labelling config is supported": _config,
    "our backend is registered": _backend,
    "our webhook is in place": _webhook,
    "its settings serve our order": _settings,
    "no unreadable tasks lead the order": _readable,
    "the last job succeeded": _last_job,
}

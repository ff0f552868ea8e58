"""A real Label Studio on PostgreSQL, and real backends beside it."""

from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from label_ranker.base.ports import free_port
from label_ranker.demo.crowd import simulated_annotator
from label_ranker.demo.server import label_studio_process, local_backend, local_label_studio
from tests.support.live import LiveProject
from tests.support.proxy import proxy_to
from tests.support.servers import local_postgres, run_sql, with_connection_pool

# Tests keep both cores busy, so a backend would always back off.
NO_RESTS = {"LABEL_RANKER_BACK_OFF": "0"}


@pytest.fixture(scope="session")
def database():
    with local_postgres() as variables:
        yield variables


@pytest.fixture(scope="session")
def label_studio_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("label-studio")


@pytest.fixture(scope="session")
def local_files(tmp_path_factory):
    """The folder below which Label Studio serves local files."""
    return tmp_path_factory.mktemp("local-files")


@pytest.fixture(scope="session")
def label_studio_variables(database, local_files, tmp_path_factory):
    return {
        **database,
        **with_connection_pool(tmp_path_factory.mktemp("pool")),
        "LOCAL_FILES_SERVING_ENABLED": "true",
        "LOCAL_FILES_DOCUMENT_ROOT": str(local_files),
        # Its S3 client must never look for keys outside this machine.
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@pytest.fixture(scope="session")
def label_studio(label_studio_folder, label_studio_variables):
    with local_label_studio(label_studio_folder, free_port(), label_studio_variables) as server:
        yield server


@pytest.fixture(scope="session")
def restarted_label_studio(label_studio, label_studio_folder, label_studio_variables):
    """Kills it for a `with` block."""
    port = urlsplit(label_studio.url).port

    @contextmanager
    def killed():
        (process,) = (p for p in psutil.Process().children() if str(port) in _words_of(p))
        process.kill()
        yield
        stack.enter_context(label_studio_process(label_studio_folder, port, label_studio_variables))

    with ExitStack() as stack:
        yield killed


def _words_of(process):
    return process.as_dict(["cmdline"], ad_value=[])["cmdline"]


@pytest.fixture(scope="session")
def people(label_studio):
    return [simulated_annotator(label_studio.url) for _ in range(5)]


@pytest.fixture(scope="session")
def shared_backends():
    return []


@pytest.fixture(autouse=True)
def tidy_up(request, shared_backends):
    """Or each later test would pay for the polls and searches of this one's projects."""
    yield
    if "label_studio" not in request.fixturenames:
        return
    database = request.getfixturevalue("database")
    run_sql(database, "DELETE FROM ml_mlbackend")
    run_sql(database, "UPDATE project SET sampling = 'Sequential sampling'")
    # So that a later test does not find people still at work in this one's projects.
    recent = "updated_at > now() - interval '10 minutes'"
    run_sql(database, f"UPDATE task SET updated_at = now() - interval '1 hour' WHERE {recent}")
    for service in (backend.service for backend in shared_backends):
        for project in service.store.projects.all():
            with ExitStack() as locks:
                for queue in (service.supplies, service.rounds, service.reviews):
                    locks.enter_context(queue.lock(project.id)())
                service.store.projects.forget(project.id)
        for leftover in service.store.leftovers.all():
            service.store.leftovers.forget(leftover.project_id)


@pytest.fixture(scope="session")
def backend(label_studio, tmp_path_factory, shared_backends):
    """Shared by the tests that neither stop it nor need it to themselves.

    It polls so rarely that whatever these tests see promptly came by webhook.
    """
    folder = tmp_path_factory.mktemp("backend")
    rarely = NO_RESTS | {"LABEL_RANKER_POLL_SECONDS": "300"}
    with local_backend(label_studio, folder, free_port(), **rarely) as running:
        shared_backends.append(running)
        yield running


@pytest.fixture(scope="session")
def polling_backend(label_studio, shared_proxy, tmp_path_factory, shared_backends):
    """Shared too. It polls every second, and reaches Label Studio through `proxy`."""
    folder = tmp_path_factory.mktemp("polling-backend")
    often = NO_RESTS | {"LABEL_RANKER_POLL_SECONDS": "1", "LABEL_STUDIO_URL": shared_proxy.url}
    with local_backend(label_studio, folder, free_port(), **often) as running:
        shared_backends.append(running)
        yield running


@pytest.fixture
def start_backend(label_studio, tmp_path):
    """Starts a backend for one test. Started again, it has the same port and data folder."""
    port = free_port()
    with ExitStack() as stack:
        yield lambda **variables: stack.enter_context(
            local_backend(label_studio, tmp_path / "backend", port, **NO_RESTS | variables)
        )


@pytest.fixture
def new_project(label_studio, request):
    """Fills a project, for the shared backend unless given another. It is not connected yet."""

    def create(examples, backend=None):
        project_id, truth = label_studio.admin.create_filled_project(examples)
        backend = backend or request.getfixturevalue("backend")
        return LiveProject(project_id, truth, label_studio.admin, backend)

    return create


@pytest.fixture
def project_with(label_studio, backend):
    """Like `new_project`, for any config and tasks."""

    def create(config, tasks):
        admin, project = label_studio.admin, {"title": "Any config", "label_config": config}
        project_id = admin.call("POST", "/api/projects/", json=project)["id"]
        task_ids = admin.import_tasks(project_id, tasks)
        return LiveProject(project_id, dict.fromkeys(task_ids), admin, backend)

    return create


@pytest.fixture(scope="session")
def shared_proxy(label_studio):
    with proxy_to(label_studio.url) as running:
        yield running


@pytest.fixture
def proxy(shared_proxy):
    shared_proxy.reset()
    yield shared_proxy
    shared_proxy.reset()

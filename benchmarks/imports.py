"""How long someone's import takes in Label Studio while the backend writes to another project.

python -m benchmarks.imports [--postgres] [--repeats N]
"""

import argparse
import random
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from label_ranker.base.ports import free_port
from label_ranker.demo.servers import (
    LocalBackend,
    LocalLabelStudio,
    local_backend,
    local_label_studio,
)
from label_ranker.projects.connecting import connect, plan_connection
from label_ranker.projects.retraining import request_retrain
from tests.support.examples import table
from tests.support.imports import prepare_api_import, prepare_new_project, prepare_page_import
from tests.support.live import eventually
from tests.support.servers import local_postgres

TASKS = 3_000
WAYS = {
    "Create Project": prepare_new_project,
    "Import page": prepare_page_import,
    "API": prepare_api_import,
}
# From opening a dialog to pressing Save, for someone very quick.
DIALOG_SECONDS = 4


def measure(server: LocalLabelStudio, folder: Path, repeats: int) -> None:
    with local_backend(server, folder, free_port()) as backend:
        project_id = start_bulk_import(server, backend)
        eventually(lambda: backend.service.store.projects.get(project_id).retrain_published, 600)
        moments: dict[str, Callable[[], object]] = {
            "deep retrain": lambda: start_retrain(server, backend, project_id),
            "bulk import": lambda: start_bulk_import(server, backend),
        }
        for moment, start in moments.items():
            for way, prepare in WAYS.items():
                seconds = []
                for _ in range(repeats):
                    if prepare is prepare_new_project:
                        start()
                        run_import = prepare(server.admin)
                        time.sleep(DIALOG_SECONDS)
                    else:
                        run_import = prepare(server.admin)
                        start()
                    time.sleep(random.uniform(0, 1))
                    started = time.monotonic()
                    run_import()
                    seconds.append(f"{time.monotonic() - started:.1f}")
                print(f"{moment}, {way}: {', '.join(seconds)} s", flush=True)


def start_bulk_import(server: LocalLabelStudio, backend: LocalBackend) -> int:
    """Connect a new project, and return its id once its rows are being sent."""
    service = backend.service
    project_id, _ = server.admin.create_filled_project(table(TASKS))
    connect(service, plan_connection(service, project_id, {"depth": TASKS}), backend.program.url)
    eventually(lambda: service.store.slots(project_id).count("claimed"), 300)
    return project_id


def start_retrain(server: LocalLabelStudio, backend: LocalBackend, project_id: int) -> None:
    """Return once its scores are being written."""
    slots = backend.service.store.slots(project_id)
    if not slots.count("outdated"):
        task = server.admin.next_task(project_id)
        assert task
        server.admin.submit(task["id"], "class 0")
        request_retrain(backend.service, project_id)
    left = eventually(lambda: slots.count("outdated"), 300)
    eventually(lambda: slots.count("outdated") != left, 300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = stack.enter_context(local_postgres()) if arguments.postgres else {}
        server = stack.enter_context(local_label_studio(folder / "ls", free_port(), database))
        measure(server, folder / "backend", arguments.repeats)


if __name__ == "__main__":
    main()

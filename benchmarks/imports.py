"""How long someone's import takes in Label Studio, with the backend writing and without it.

python -m benchmarks.imports [--postgres] [--repeats N] [--only WORD]
"""

import argparse
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from label_ranker.base.ports import free_port
from label_ranker.demo.crowd import SimulatedCrowd, simulated_annotator
from label_ranker.demo.server import (
    LocalBackend,
    LocalLabelStudio,
    local_backend,
    local_label_studio,
)
from label_ranker.projects.connecting import connect, plan_connection
from label_ranker.store.states import Stage
from tests.support.examples import table
from tests.support.imports import prepare_api_import, prepare_new_project, prepare_page_import
from tests.support.live import eventually
from tests.support.servers import local_postgres

TASKS = 3_000
ANNOTATORS = 4
# Each way to import, and the seconds before it starts: on a page, from the upload to the button.
WAYS = {
    "Create Project": (prepare_new_project, (1, 4)),
    "Import page": (prepare_page_import, (1, 4)),
    "API": (prepare_api_import, (0, 3)),
}
# An import that has missed its attempt at 9 s may never end while people label, so they stop.
PATIENCE_SECONDS = 15


def time_import(server: LocalLabelStudio, way: str, give_up: Callable[[], object]) -> float:
    """Return the seconds that an import takes, and call `give_up` if it takes too long."""
    prepare, delay = WAYS[way]
    run_import = prepare(server.admin)
    time.sleep(random.uniform(*delay))
    with ThreadPoolExecutor() as pool:
        started = time.monotonic()
        running = pool.submit(run_import)
        if wait([running], PATIENCE_SECONDS).not_done:
            give_up()
        running.result()
        return time.monotonic() - started


def measure(
    server: LocalLabelStudio,
    repeats: int,
    moment: str,
    way: str,
    start: Callable[[], object] = lambda: None,
    new_crowd: Callable[[], SimulatedCrowd] | None = None,
) -> None:
    """Print the times of imports that each follow `start`, while a crowd labels if there is one."""
    seconds: list[float] = []
    while len(seconds) < repeats:
        with ExitStack() as labelling:
            if new_crowd:
                labelling.enter_context(new_crowd())
                time.sleep(PATIENCE_SECONDS)  # Until everyone has begun.
            while len(seconds) < repeats:
                start()
                seconds.append(time_import(server, way, labelling.close))
                if seconds[-1] > PATIENCE_SECONDS:
                    break
    print(f"{moment}, {way}: {', '.join(f'{each:.1f}' for each in sorted(seconds))} s", flush=True)


def measure_all(server: LocalLabelStudio, folder: Path, repeats: int, only: str) -> None:
    """Measure the moments whose name holds `only`."""
    project_id, truth = server.admin.create_filled_project(table(TASKS))
    people = [simulated_annotator(server.url) for _ in range(ANNOTATORS)]
    crowd = partial(SimulatedCrowd, project_id, truth, people)
    if only in (moment := "labelling, no backend"):
        measure(server, repeats, moment, "Import page", new_crowd=crowd)
    with local_backend(server, folder, free_port()) as backend:
        start_bulk_import(backend, project_id)
        eventually(lambda: backend.service.store.projects.get(project_id).retrain_published, 600)
        retrain = partial(start_retrain, server, backend, project_id, truth)
        if only in (moment := "labelling, deep retrain"):
            measure(server, repeats, moment, "Import page", retrain, crowd)
        starts = {
            "alone, deep retrain": retrain,
            "alone, bulk import": lambda: start_bulk_import(
                backend, server.admin.create_filled_project(table(TASKS))[0]
            ),
        }
        for moment, start in starts.items():
            for way in WAYS if only in moment else ():
                measure(server, repeats, moment, way, start)


def start_bulk_import(backend: LocalBackend, project_id: int) -> None:
    """Connect a project, and return once its slots are being sent in bulk."""
    service = backend.service
    plan = plan_connection(service.label_studio, service.store, project_id, {"depth": TASKS})
    connect(service, plan, backend.program.url)
    eventually(lambda: service.store.slots(project_id).count("claimed") > TASKS / 10, 300)


def start_retrain(
    server: LocalLabelStudio, backend: LocalBackend, project_id: int, truth: dict[int, str]
) -> None:
    """Return once a retrain's priorities are being written, with many still to come."""
    store = backend.service.store
    slots, project = store.slots(project_id), partial(store.projects.get, project_id)
    while slots.count("outdated") < TASKS / 10:
        for _ in range(5):
            task = server.admin.next_task(project_id)
            assert task
            server.admin.submit(task["id"], truth[task["id"]])
        backend.service.request_retrain(project_id)
        eventually(lambda: project().retrain.stage >= Stage.RANKED, 300)
    left = slots.count("outdated")
    eventually(lambda: slots.count("outdated") != left, 300)


def main() -> None:
    """Start a Label Studio, and measure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", default="", help="such as labelling, alone or bulk")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = stack.enter_context(local_postgres()) if arguments.postgres else {}
        server = stack.enter_context(local_label_studio(folder / "ls", free_port(), database))
        measure_all(server, folder / "backend", arguments.repeats, arguments.only)


if __name__ == "__main__":
    main()

"""Times the live loop on a real Label Studio, with simulated annotators.

Run from the checkout, with nothing else running: python -m benchmarks.live_loop FILE
"""

import os
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import requests

from label_ranker.base.ports import free_port
from label_ranker.demo.crowd import simulated_annotator
from label_ranker.demo.data import Examples, read_examples
from label_ranker.demo.people import Admin
from label_ranker.demo.server import LocalBackend, local_backend, local_label_studio
from label_ranker.projects.registration import webhook_headers
from label_ranker.store.tables import RoundRecord
from tests.support.recorded_crowd import RecordedCrowd, Submit
from tests.support.servers import local_postgres

WEBHOOKS_A_SECOND = 20
REFRESH_SECONDS = 4


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--tasks", type=int, help="Make this many, each two of the file's texts of a class.")
@click.option("--annotators", default=12, show_default=True)
@click.option("--seconds", default=120, show_default=True, help="How long the steady part lasts.")
@click.option("--sqlite", is_flag=True, help="Run Label Studio on SQLite, not PostgreSQL.")
@click.option("--live-only", is_flag=True, help="Skip the disconnect and the usual recipe.")
def main(
    file: Path, tasks: int | None, annotators: int, seconds: int, sqlite: bool, live_only: bool
) -> None:
    examples = read_examples(file)
    examples = paired(examples, tasks) if tasks else examples
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = {} if sqlite else stack.enter_context(local_postgres())
        server = stack.enter_context(local_label_studio(folder / "ls", free_port(), database))
        project_id, truth = server.admin.create_filled_project(examples)
        crowd = RecordedCrowd(
            project_id, truth, [simulated_annotator(server.url) for _ in range(annotators)]
        )
        backend = stack.enter_context(local_backend(server, folder / "backend", free_port()))
        projects = backend.service.store.projects
        report("tasks", f"{len(truth):,}")

        started = time.time()
        run_cli(backend, "connect", str(project_id), "--yes")
        # This task is never answered, so an abandoned lock is part of the run.
        first = server.admin.next_task(project_id)
        report("connect to the first ranked task", f"{time.time() - started:.1f} s")
        ranked = backend.service.store.slots(project_id).served(20)
        assert first is not None
        assert first["id"] in [place.task_id for place in ranked]

        with crowd:
            wait_until(lambda: projects.get(project_id).retrain_published >= 1)
            loaded = time.time()
            report("connect to a full reserve", f"{loaded - started:.0f} s")
            loads = page_times(backend, project_id, seconds)
            steady_until = time.time()
            replies = webhook_times_during_retrain(backend, project_id)
            retrained = time.time()
            report("admin retrain, fully published", f"{retrained - steady_until:.0f} s")
            time.sleep(3)
            runs = projects.rounds(project_id)
            if not live_only:
                removal = time.time()
                run_cli(backend, "disconnect", str(project_id), "--yes")
                report("disconnect", f"{time.time() - removal:.0f} s")

        phases = {
            "while loading": (started, loaded),
            "steady": (loaded, steady_until),
            "during the retrain": (steady_until, retrained),
        }
        for name, (start, end) in phases.items():
            submits = [submit for submit in crowd.record.submits if start <= submit.sent_at < end]
            report(f"submit to a changed rank, {name}", describe_delays(submits, runs))
        report(
            "writes a steady round",
            np.mean([r.writes for r in runs if loaded < r.started_at < steady_until]).round(1),
        )
        p50, p99 = np.percentile(replies, [50, 99]) * 1000
        report("webhook reply", f"median {p50:.1f} ms, p99 {p99:.1f} ms of {len(replies):,}")
        for path, times in loads.items():
            p50, p95 = np.percentile(times, [50, 95]) * 1000
            report(path, f"median {p50:.0f} ms, p95 {p95:.0f} ms of {len(times)}")
        record = crowd.record
        report("submits", len(record.submits))
        report(
            "tasks answered twice", len(record.submits) - len({s.task_id for s in record.submits})
        )
        report("failed calls", f"{len(record.failures)} {record.failures[:3]}")
        report("told there are no tasks", len(record.told_no_tasks))
        if not live_only:
            recipe = usual_recipe(server.admin, project_id, list(truth))
            report("rewriting and deleting every score", recipe)


def paired(examples: Examples, count: int) -> Examples:
    by_class = defaultdict(list)
    for text, label in zip(examples.items, examples.labels, strict=True):
        by_class[label].append(text)
    pick = random.Random(0)
    labels = pick.choices(examples.labels, k=count)
    texts = [" ".join(pick.choices(by_class[label], k=2)) for label in labels]
    return Examples(examples.title, texts, labels)


def page_times(
    backend: LocalBackend, project_id: int, seconds: int, pause: float = REFRESH_SECONDS
) -> dict[str, list[float]]:
    """Loads the two admin pages in turn, by default as often as one open page refreshes itself."""
    times: dict[str, list[float]] = {"/admin": [], f"/admin/projects/{project_id}": []}
    headers = {"Authorization": backend.service.credentials.admin.header}
    for path in islice(cycle(times), int(seconds / pause)):
        started = time.perf_counter()
        requests.get(backend.program.url + path, headers=headers, timeout=60).raise_for_status()
        times[path].append(time.perf_counter() - started)
        time.sleep(pause)
    return times


def webhook_times_during_retrain(backend: LocalBackend, project_id: int) -> list[float]:
    """Each on a new connection, as Label Studio sends them."""
    projects = backend.service.store.projects
    headers = webhook_headers(project_id, backend.service.credentials.backend)
    url, body = f"{backend.program.url}/webhook", {"action": "ANNOTATION_CREATED"}
    run_cli(backend, "retrain", str(project_id))
    number = projects.get(project_id).retrain_requested
    times = []
    while projects.get(project_id).retrain_published < number:
        started = time.perf_counter()
        requests.post(url, json=body, headers=headers, timeout=10).raise_for_status()
        times.append(time.perf_counter() - started)
        time.sleep(1 / WEBHOOKS_A_SECOND)
    return times


def describe_delays(submits: Sequence[Submit], runs: Sequence[RoundRecord]) -> str:
    """From sending a submit until Label Studio confirms the first write of a round that knew it."""
    delays = []
    for submit in submits:
        run = next((run for run in runs if run.newest_answer >= submit.annotation_id), None)
        if run and run.first_write_at:
            delays.append(run.first_write_at - submit.sent_at)
    if not delays:
        return "no submit changed a rank"
    p50, p95 = np.percentile(delays, [50, 95])
    return f"median {p50:.2f} s, p95 {p95:.2f} s ({len(delays)} of {len(submits)} changed a rank)"


def usual_recipe(admin: Admin, project_id: int, task_ids: list[int]) -> str:
    """One round of importing all scores as a new version and deleting the old one."""
    path = f"/api/projects/{project_id}"

    def publish(version: str) -> None:
        rows = [
            {"task": task_id, "score": random.random(), "model_version": version, "result": []}
            for task_id in task_ids
        ]
        admin.call("POST", f"{path}/import/predictions", json=rows)
        admin.call("PATCH", f"{path}/", json={"model_version": version})

    publish("old")
    started = time.time()
    publish("new")
    try:
        admin.call("DELETE", f"{path}/model-versions/", json={"model_version": "old"})
    except requests.Timeout:
        return f"not finished after {time.time() - started:.0f} s"
    return f"{time.time() - started:.0f} s"


def run_cli(backend: LocalBackend, *arguments: str) -> None:
    command = [sys.executable, "-m", "label_ranker", *arguments]
    environment = os.environ | backend.variables
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)


def wait_until(condition: Callable[[], bool], seconds: float = 1800) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise click.ClickException("The backend did not finish.")
        time.sleep(0.5)


def report(name: str, value: object) -> None:
    click.echo(f"{name + ':':<50}{value}")


if __name__ == "__main__":
    main()

"""A large project under load on a real Label Studio with PostgreSQL, beside a small one.

Run from the checkout, with nothing else running: python -m benchmarks.load FILE
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import click
import numpy as np
import psutil

from benchmarks.live_loop import describe_delays, page_times, paired, report, run_cli, wait_until
from label_ranker.base.ports import free_port
from label_ranker.demo.crowd import simulated_annotator
from label_ranker.demo.data import read_examples
from label_ranker.demo.people import Person
from label_ranker.demo.server import (
    LocalBackend,
    LocalLabelStudio,
    local_backend,
    local_label_studio,
)
from tests.support.proxy import proxy_to
from tests.support.recorded_crowd import CrowdLog, RecordedCrowd
from tests.support.servers import local_postgres, run_sql

LONE_LABELS = 20
SETTLING_SECONDS = 60
IDLE_SECONDS = 90


@dataclass(frozen=True)
class Filled:
    id: int
    truth: dict[int, str]

    def __str__(self) -> str:
        return f"{len(self.truth):,} tasks"


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--tasks", default=200_000, show_default=True, help="The small one has a tenth.")
@click.option("--annotators", default=25, show_default=True)
@click.option("--seconds", default=600, show_default=True, help="Of labelling with the backend.")
@click.option("--seconds-without", default=300, show_default=True, help="With it stopped.")
def main(file: Path, tasks: int, annotators: int, seconds: int, seconds_without: int) -> None:
    examples = read_examples(file)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        database = stack.enter_context(local_postgres())
        server = stack.enter_context(local_label_studio(folder / "ls", free_port(), database))
        large, small = (
            Filled(*server.admin.create_filled_project(paired(examples, size)))
            for size in (tasks, tasks // 10)
        )
        people, port = [simulated_annotator(server.url) for _ in range(annotators)], free_port()
        # As its own upkeep would, some time after an import.
        run_sql(database, "VACUUM ANALYZE")
        never = label(large, people, seconds_without / 2)

        with local_backend(server, folder / "backend", port) as backend:
            with memory_of(backend) as loading:
                for project in (large, small):
                    connect(backend, project)
            report("memory while connecting, peak", f"{max(loading):,.0f} MB")
            run_sql(database, "VACUUM ANALYZE")
            live = label_with(backend, large, people, seconds)
            for project in (small, large):
                time_lone_rounds(backend, project, people[0])
        stopped = label(large, people, seconds_without)
        for name, record in {"never connected": never, "stopped": stopped}.items():
            report(f"wait for a task, backend {name}", describe_waits(record))
            ratio = np.percentile(live.waits, 95) / np.percentile(record.waits, 95)
            report("  p95 with the backend, against that", f"{ratio:.2f}x")
        restart(server, folder / "backend", port, large, len(stopped.submits))


def connect(backend: LocalBackend, project: Filled) -> None:
    started, projects = time.time(), backend.service.store.projects
    run_cli(backend, "connect", str(project.id), "--yes")
    report(f"{project}: connect returns", f"{time.time() - started:.0f} s")
    wait_until(lambda: projects.get(project.id).retrain_published >= 1)
    report(f"{project}: full reserve", f"{time.time() - started:.0f} s")


def label(project: Filled, people: list[Person], seconds: float) -> CrowdLog:
    with RecordedCrowd(project.id, project.truth, people) as crowd:
        time.sleep(seconds)
    return crowd.record


def label_with(
    backend: LocalBackend, project: Filled, people: list[Person], seconds: int
) -> CrowdLog:
    started = time.time()
    with memory_of(backend) as memory:
        record = label(project, people, seconds)
    runs = backend.service.store.projects.rounds(project.id)
    runs = [run for run in runs if run.started_at > started]
    fifths = (f"{np.median(some):,.0f}" for some in np.array_split(memory, 5))
    report("memory while labelling, by fifths", f"{', '.join(fifths)} MB; peak {max(memory):,.0f}")
    report("submits", len(record.submits))
    report("tasks answered twice", len(record.submits) - len({s.task_id for s in record.submits}))
    report("told there are no tasks", len(record.told_no_tasks))
    report("failed calls", f"{len(record.failures)} {record.failures[:3]}")
    report("submit to a changed rank", describe_delays(record.submits, runs))
    report("rounds, and their writes", f"{len(runs)}, {sum(run.writes for run in runs)}")
    report("wait for a task, backend running", describe_waits(record))
    return record


def time_lone_rounds(backend: LocalBackend, project: Filled, person: Person) -> None:
    """One label at a time, so that each round has the machine to itself."""
    started = time.time()
    with RecordedCrowd(project.id, project.truth, [person], (2.5, 2.5)) as crowd:
        wait_until(lambda: len(crowd.record.submits) >= LONE_LABELS)
    runs = [
        run for run in backend.service.store.projects.rounds(project.id) if run.started_at > started
    ]
    ranked = np.median([run.ranked_at - run.started_at for run in runs])
    report(f"{project}: a round reads and ranks in", f"median {ranked:.2f} s")
    report(f"{project}: submit to a changed rank", describe_delays(crowd.record.submits, runs))
    for path, times in page_times(backend, project.id, seconds=5, pause=0.25).items():
        report(f"{project}: {path}", f"median {np.median(times) * 1000:.0f} ms")


def restart(server: LocalLabelStudio, folder: Path, port: int, project: Filled, new: int) -> None:
    started = time.time()
    with (
        proxy_to(server.url) as proxy,
        local_backend(server, folder, port, LABEL_STUDIO_URL=proxy.url) as backend,
    ):
        projects = backend.service.store.projects
        wait_until(lambda: projects.rounds(project.id, limit=1)[0].started_at > started)
        report("restart to a new ranking", f"{time.time() - started:.0f} s")
        report("tasks read after the restart", f"{proxy.tasks_read:,}, for {new:,} new labels")
        time.sleep(SETTLING_SECONDS)
        proxy.calls.clear()
        time.sleep(IDLE_SECONDS)
        calls = len(proxy.calls) / len(projects.all()) * 60 / IDLE_SECONDS
        report("calls a minute for an idle project", f"{calls:.1f}")


@contextmanager
def memory_of(backend: LocalBackend) -> Iterator[list[float]]:
    """Twice a second, the resident megabytes of all its processes together."""
    samples: list[float] = []
    serve, stop = psutil.Process(backend.program.process.pid), Event()

    def sample() -> None:
        while not stop.wait(0.5):
            processes = [serve, *serve.children(recursive=True)]
            samples.append(sum(each.memory_info().rss for each in processes) / 1e6)

    Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        stop.set()


def describe_waits(record: CrowdLog) -> str:
    p50, p95 = np.percentile(record.waits, [50, 95]) * 1000
    return f"median {p50:,.0f} ms, p95 {p95:,.0f} ms of {len(record.waits):,}"


if __name__ == "__main__":
    main()

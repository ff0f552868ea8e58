"""The `demo` command: a throwaway Label Studio and backend, to try everything on."""

import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from label_ranker.base.plurals import counted
from label_ranker.base.ports import free_port
from label_ranker.cli.connect import connect_project
from label_ranker.cli.input_file import EXISTING_FILE, format_options
from label_ranker.cli.terminal import say
from label_ranker.demo.crowd import SimulatedCrowd, simulated_annotator
from label_ranker.demo.data import bundled_examples, read_examples
from label_ranker.demo.server import local_backend, local_label_studio
from label_ranker.insights.status import project_status
from label_ranker.runtime.supervisor import until_stopped

_REPORT_SECONDS = 5  # How often it looks for new labels to tell of: slow enough to read along.


@click.command()
@click.option(
    "--data",
    type=EXISTING_FILE,
    help="Labelled rows, as CSV, TSV, Excel, JSON, JSON Lines or a Label Studio export.",
)
@click.option(
    "--label-column",
    default="label",
    metavar="NAME",
    show_default=True,
    help="The column with the classes.",
)
@format_options
@click.option(
    "--annotators",
    default=0,
    type=click.IntRange(0, 50),
    help="How many simulated annotators label while you watch.",
)
def demo(data: Path | None, annotators: int, **reading: Any) -> None:
    """Start a local Label Studio with a filled project, and the backend.

    Nothing is kept when it stops.
    """
    examples = read_examples(data, **reading) if data else bundled_examples()
    if unlabelled := examples.labels.count(""):
        rows = counted(unlabelled, "row has", "rows have")
        say(f"{rows} no label. Such rows become tasks that simulated annotators skip.")
    with until_stopped(), ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="label-ranker-demo-")))
        say("Starting Label Studio. The first time, this installs it (750 MB).")
        server = stack.enter_context(local_label_studio(folder / "label-studio", free_port(8080)))
        project_id, truth = server.admin.create_filled_project(examples)
        backend = stack.enter_context(local_backend(server, folder / "backend", free_port(9090)))
        connect_project(backend.service, project_id, {}, None, yes=True)

        say("")
        say(f'Open {server.url}/projects/{project_id}/data and press "Label All Tasks".')
        say(f"  Email:    {server.admin.email}")
        say(f"  Password: {server.admin.password}")
        admin = backend.service.credentials.admin
        say(f"Watch it at {backend.program.url}/admin, as {admin.user} with {admin.password}")
        say("To try the other commands on it, in another terminal:")
        say(f"  . {backend.write_environment()}")
        say(f"  label-ranker queue {project_id}")
        say("Ctrl-C stops everything.")
        if annotators:
            people = [simulated_annotator(server.url) for _ in range(annotators)]
            stack.enter_context(SimulatedCrowd(project_id, truth, people))
        store, reported = backend.service.store, 0
        while True:
            time.sleep(_REPORT_SECONDS)
            if store.projects.find(project_id) is None:
                continue  # Someone is trying `disconnect`.
            status = project_status(store, backend.service.shared, project_id)
            if status.labelled_tasks != reported:
                reported = status.labelled_tasks
                upcoming = [slot.task_id for slot in store.slots(project_id).served(5)]
                classes = counted(len(status.classes), "class")
                say(f"{reported:,} labelled, {classes} seen; next: {upcoming}")

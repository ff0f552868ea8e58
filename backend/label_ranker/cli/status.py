"""The commands that show a connected project and change nothing: `status` and `queue`."""

import json

import click

from label_ranker.cli.flags import json_option
from label_ranker.cli.live_project import PROJECT_ID, open_service, project_argument
from label_ranker.cli.terminal import say
from label_ranker.errors import Problem

_LISTED, _PREVIEW_LENGTH = 20, 70  # Tasks and characters, so that a queue fits a terminal.


@click.command()
@click.argument("project_id", metavar="[PROJECT]", type=PROJECT_ID, required=False)
@json_option
def status(project_id: int | None, as_json: bool) -> None:
    """Show the state of one project, or of all. Exits with 1 if the backend is not running."""
    # Imported here, as the store's libraries would slow `--help`.
    from label_ranker.cli.status_text import leftover_lines, status_lines
    from label_ranker.insights.status import all_statuses, project_status
    from label_ranker.projects.leftovers import all_left, left_of

    service = open_service()
    store, shared = service.store, service.shared
    if project_id and (left := left_of(service, project_id)):
        if as_json:
            click.echo(left.model_dump_json(indent=2))
        else:
            say(*leftover_lines(left))
        return
    statuses = (
        [project_status(store, shared, project_id)] if project_id else all_statuses(store, shared)
    )
    if as_json:
        documents = [each.model_dump() for each in statuses]
        click.echo(json.dumps(documents[0] if project_id else documents, indent=2))
    else:
        for each in statuses:
            say(*status_lines(each))
        if not statuses:
            say("No project is connected. Run `label-ranker connect PROJECT`.")
        for left in [] if project_id else all_left(service):
            say(*leftover_lines(left))
    if not all(each.backend_is_running for each in statuses):
        raise SystemExit(1)


@click.command()
@project_argument
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    help=f"How many tasks to print.  [default: {_LISTED}, or all with --json]",
)
@json_option
def queue(project_id: int, limit: int | None, as_json: bool) -> None:
    """Print the published order of open tasks, held ones included."""
    from label_ranker.insights.next_tasks import preview
    from label_ranker.ordering.sync import unread_changes
    from label_ranker.projects.pausing import pause_note

    service = open_service()
    project = service.store.projects.get(project_id)
    if project.pause_reason:
        click.echo(pause_note(project), err=True)
    try:
        finished = {t.id for t in unread_changes(service.label_studio, project) if t.is_labeled}
    except Problem as problem:
        finished = set()
        click.echo(f"This is the order as last seen. {problem}", err=True)
    if limit is None and not as_json:
        limit = _LISTED
    served = service.store.slots(project_id).served(limit and limit + len(finished))
    slots = [slot for slot in served if slot.task_id not in finished][:limit]
    if as_json:
        rows = [
            {"rank": rank, "task_id": slot.task_id, "score": slot.published_priority}
            for rank, slot in enumerate(slots, start=1)
        ]
        click.echo(json.dumps(rows))
        return
    shown = service.store.tasks(project_id).shown_values([slot.task_id for slot in slots])
    say(f"{'Rank':>5}  {'Task':>8}  Data")
    for rank, slot in enumerate(slots, start=1):
        data = preview(shown.get(slot.task_id, {}), _PREVIEW_LENGTH)
        say(f"{rank:>5}  {slot.task_id:>8}  {data}")

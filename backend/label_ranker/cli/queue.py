"""`label-ranker queue`"""

import json

import click

from label_ranker.cli.common import json_option, say
from label_ranker.cli.projects import open_service, project_argument
from label_ranker.errors import Problem
from label_ranker.insights.next_tasks.listing import preview
from label_ranker.ordering.sync import unread_changes
from label_ranker.projects.pausing import pause_note

_LISTED = 20
_PREVIEW_LENGTH = 70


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
    places = [place for place in served if place.task_id not in finished][:limit]
    if as_json:
        rows = [
            {"rank": rank, "task_id": place.task_id, "score": place.published_priority}
            for rank, place in enumerate(places, start=1)
        ]
        click.echo(json.dumps(rows))
        return
    shown = service.store.tasks(project_id).shown_values([place.task_id for place in places])
    say(f"{'Rank':>5}  {'Task':>8}  Data")
    for rank, place in enumerate(places, start=1):
        data = preview(shown.get(place.task_id, {}), _PREVIEW_LENGTH)
        say(f"{rank:>5}  {place.task_id:>8}  {data}")

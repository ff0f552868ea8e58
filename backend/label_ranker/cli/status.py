"""`label-ranker status`"""

import json

import click

from label_ranker.base.plurals import counted
from label_ranker.cli.common import json_option, say
from label_ranker.cli.crowd import crowd_lines
from label_ranker.cli.learning import labelled_line, learning_lines
from label_ranker.cli.projects import PROJECT_ID, open_service
from label_ranker.insights.status import Status, all_statuses, project_status
from label_ranker.projects.leftovers import LeftoverStatus, all_left, left_of, purge_hint


@click.command()
@click.argument("project_id", metavar="[PROJECT]", type=PROJECT_ID, required=False)
@json_option
def status(project_id: int | None, as_json: bool) -> None:
    """Show the state of one project, or of all. Exits with 1 if the backend is not running."""
    service = open_service()
    if project_id and (left := left_of(service, project_id)):
        if as_json:
            click.echo(left.model_dump_json(indent=2))
        else:
            _show_left(left)
        return
    if project_id:
        statuses = [project_status(service, service.store.projects.get(project_id))]
    else:
        statuses = all_statuses(service)
    if as_json:
        documents = [each.model_dump() for each in statuses]
        click.echo(json.dumps(documents[0] if project_id else documents, indent=2))
    elif statuses:
        for each in statuses:
            _show(each)
    else:
        say("No project is connected. Run `label-ranker connect PROJECT`.")
    if not (project_id or as_json):
        for left in all_left(service):
            _show_left(left)
    if not all(each.backend_is_running for each in statuses):
        raise SystemExit(1)


def _show_left(left: LeftoverStatus) -> None:
    say(f"Project {left.project_id}: {left.state}")
    say(f"  Left:     {left.note} {purge_hint(left.project_id)}")


def _show(status: Status) -> None:
    failing = ", but failing" if status.error and status.backend_is_running else ""
    say(f"Project {status.project_id}, {status.title!r}: {status.state}{failing}")
    if status.counts_as_of:
        say(f"  As of:    {status.counts_as_of}. Work in Label Studio since then is not counted.")
    tasks = f"{status.tasks:,}, of which {status.open_tasks:,} open"
    if status.tasks_read < status.tasks:
        tasks = f"{status.tasks_read:,} of {status.tasks:,} read"
    say(f"  Tasks:    {tasks}; {status.tasks_encoded:,} encoded")
    say(labelled_line(status))
    active = "" if status.counts_as_of else f"{status.active_annotators} in the last ten minutes; "
    say(f"  People:   {active}{counted(status.skips, 'skip')}")
    pending = f"; {counted(status.pending_writes, 'write')} to go" if status.pending_writes else ""
    changed = f", last changed {status.published_at}" if status.published_at else ""
    idle = {"stopped": ", not being updated", "paused": ", not served"}.get(status.state, "")
    say(f"  Order:    {counted(status.ranked_tasks, 'task')}{idle}{changed}{pending}")
    if last := status.last_round:
        writes = counted(last.writes, "write")
        say(f"  Round:    the last took {last.seconds_to_rank} s to rank, and {writes}")
    if job := status.job:
        say(f"  Job:      {job.step}, {job.done:,} of {job.total:,}")
    for line in learning_lines(status):
        say(line)
    say(f"  Options:  {status.options.summary}")
    for crowd in (status.crowd, *status.more_crowds):
        if status.more_crowds and crowd.annotators:
            say(f"  Question: {crowd.question!r}")
        for line in crowd_lines(crowd):
            say(line)
    for note in status.notes:
        say(f"  Note:     {note}")
    if status.error:
        say(f"  Error:    {status.error}")

"""`label-ranker doctor`"""

import click

from label_ranker.cli.common import say
from label_ranker.cli.projects import backend_url_option, open_service
from label_ranker.projects.doctor import examine


@click.command()
@backend_url_option
def doctor(backend_url: str | None) -> None:
    """Say what is wrong, and how to fix it. Exits with 1 if anything is."""
    is_well = True
    for finding in examine(open_service(), backend_url):
        say(f"{'FAIL' if finding.problem else 'ok':<5} {finding.subject}")
        if finding.problem:
            say(f"      {finding.problem}")
            is_well = False
    if not is_well:
        raise SystemExit(1)

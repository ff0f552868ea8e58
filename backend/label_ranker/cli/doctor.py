"""The commands that help to set the backend up: `doctor` and `credentials`."""

from contextlib import suppress

import click

from label_ranker.cli.live_project import backend_url_option, open_service
from label_ranker.cli.terminal import say
from label_ranker.errors import Problem
from label_ranker.projects.doctor import examine
from label_ranker.projects.registration import TITLE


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


@click.command()
def credentials() -> None:
    """Print the logins for Label Studio's Settings > Model and the admin page."""
    service = open_service()
    url = "the address of `label-ranker serve`, which is not running"
    with suppress(Problem):
        url = service.default_backend_url()
    backend, admin = service.credentials.backend, service.credentials.admin
    say("In Label Studio, under Settings > Model > Connect Model:")
    say(f"  Name:                  {TITLE}")
    say(f"  Backend URL:           {url}")
    say("  Authentication method: Basic Authentication")
    say(f"  Basic auth user:       {backend.user}")
    say(f"  Basic auth pass:       {backend.password}")
    say("")
    say("For the page /admin, /api and /metrics (never give this to Label Studio):")
    say(f"  Admin user:            {admin.user}")
    say(f"  Admin password:        {admin.password}")

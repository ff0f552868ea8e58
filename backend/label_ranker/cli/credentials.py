"""`label-ranker credentials`"""

from contextlib import suppress

import click

from label_ranker.cli.common import say
from label_ranker.cli.projects import open_service
from label_ranker.errors import Problem
from label_ranker.projects.connecting import default_backend_url
from label_ranker.projects.registration import TITLE


@click.command()
def credentials() -> None:
    """Print the logins for Label Studio's Settings > Model and the admin page."""
    service = open_service()
    url = "the address of `label-ranker serve`, which is not running"
    with suppress(Problem):
        url = default_backend_url(service)
    backend, admin = service.credentials.backend, service.credentials.admin
    say("In Label Studio, under Settings > Model > Connect Model:")
    say(f"  Name:                  {TITLE}")
    say(f"  Backend URL:           {url}")
    say("  Authentication method: Basic Authentication")
    say(f"  Basic auth user:       {backend.user}")
    say(f"  Basic auth pass:       {backend.password}")
    say()
    say("For the page /admin, /api and /metrics (never give this to Label Studio):")
    say(f"  Admin user:            {admin.user}")
    say(f"  Admin password:        {admin.password}")

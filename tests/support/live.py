"""Handles on a running backend and on a project in the real Label Studio."""

import json
import time
from contextlib import ExitStack
from dataclasses import dataclass

from click.testing import CliRunner

from label_ranker.cli import main
from label_ranker.demo.people import Admin
from label_ranker.demo.server import LocalBackend
from label_ranker.label_studio.payloads import VERSION


def eventually(condition, seconds=60):
    """Return the first true value of `condition()`."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < seconds, f"still {value!r} after {seconds} s"
        # Asking takes the cores from what is waited for.
        time.sleep(min(0.02 + waited / 10, 0.7))
    return value


def run_cli(variables, *arguments, succeeds=True, typed=""):
    """Run `label-ranker` and return all that it printed. With `succeeds=None`, it may fail."""
    result = CliRunner().invoke(
        main, list(map(str, arguments)), env=variables, input=typed, catch_exceptions=False
    )
    assert succeeds in (None, result.exit_code == 0), result.output
    return result.output


@dataclass
class LiveProject:
    id: int
    truth: dict[int, str]
    admin: Admin
    backend: LocalBackend

    def cli(self, command, *arguments, **options):
        return run_cli(self.backend.variables, command, self.id, *arguments, **options)

    def connect(self, *options):
        printed = self.cli("connect", "--yes", *options)
        self.settle()
        return printed

    def queue(self):
        return [row["task_id"] for row in json.loads(self.cli("queue", "--json"))]

    def status(self):
        return json.loads(self.cli("status", "--json"))

    def record(self):
        return self.backend.service.store.projects.find(self.id)

    def settle(self, look_again=True):
        """Wait until the worker has read all that has happened, and has nothing left to do."""
        service = self.backend.service
        if look_again:
            service.rounds.revive(self.id)

        queues = (service.rounds, service.supplies, service.reviews)

        def is_at_rest():
            with ExitStack() as locks:
                for queue in queues:
                    locks.enter_context(queue.lock(self.id)())
                return not any(queue.is_due(self.id) for queue in queues)

        eventually(is_at_rest, 180)
        assert self.record().error is None

    def audit(self):
        """Have the worker look now for what no webhook tells, as it does at every poll."""
        self.backend.service.store.projects.change(self.id, audited_at=0)
        self.settle()

    def label_next(self, person):
        task_id = person.next_task(self.id)["id"]
        person.submit(task_id, self.truth[task_id])
        return task_id

    def tasks(self):
        return list(self.backend.service.label_studio.all_tasks(self.id))

    def settings(self):
        project = self.admin.call("GET", f"/api/projects/{self.id}/")
        names = ("sampling", "model_version", "show_collab_predictions")
        return {name: project[name] for name in names}

    def change(self, **settings):
        self.admin.call("PATCH", f"/api/projects/{self.id}/", json=settings)

    def predictions(self):
        rows = self.admin.call("GET", "/api/predictions/", params={"project": self.id})
        return sorted(rows, key=lambda row: row["id"])

    def our_rows(self):
        return [row for row in self.predictions() if row["model_version"] == VERSION]

    def backends(self):
        return self.admin.call("GET", "/api/ml/", params={"project": self.id})

    def edit_extra_params(self, options):
        """Save our backend under Settings > Model, which adds it if it is not there."""
        login, earlier = self.backend.service.credentials.backend, self.backends()
        form = {"project": self.id, "title": "ours", "url": self.backend.program.url}
        form |= {"auth_method": "BASIC_AUTH", "extra_params": json.dumps(options)}
        form |= {"basic_auth_user": login.user, "basic_auth_pass": login.password}
        call = ("PATCH", f"/api/ml/{earlier[0]['id']}") if earlier else ("POST", "/api/ml/")
        self.admin.call(*call, json=form)

    def webhooks(self):
        return self.admin.call("GET", "/api/webhooks/", params={"project": self.id})

    def silence_webhook(self):
        path = f"/api/webhooks/{self.webhooks()[0]['id']}/"
        self.admin.call("PATCH", path, json={"is_active": False})

    def act(self, action, task_ids, **form):
        """Run an action of the task table on some tasks."""
        self.admin.call(
            "POST",
            "/api/dm/actions",
            params={"id": action, "project": self.id},
            json={"selectedItems": {"all": False, "included": task_ids}, **form},
        )

    def exported(self, path, *options):
        """The JSON export's records, by task id."""
        self.cli("export", "--output", path, *options)
        return {row["task_id"]: row for row in json.loads(path.read_text())}

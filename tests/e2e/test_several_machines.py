"""A web server and two workers, each with a disk of its own, on PostgreSQL and Redis."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from label_ranker.base.locks import if_free
from label_ranker.base.ports import free_port
from label_ranker.base.settings import Settings
from label_ranker.demo.server import LocalBackend, web_program
from label_ranker.runtime.service import Service
from label_ranker.runtime.sharing.servers import Servers
from label_ranker.runtime.supervisor import WORKER, stop_process
from tests.support.examples import table, texts
from tests.support.faults import assert_whole, children, people_labelling
from tests.support.live import LiveProject, eventually, run_cli
from tests.support.proxy import Proxy, proxy_to
from tests.support.servers import Redis, database_url, run_sql

COMMAND = [sys.executable, "-m", "label_ranker"]


@dataclass
class Worker:
    process: subprocess.Popen
    proxy: Proxy  # Its own way to Label Studio, which shows what it does there.

    def writes(self):
        return self.proxy.count("PATCH /api/predictions/")


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path / "redis")
    server.start()
    yield server
    server.kill()


@pytest.fixture
def files():
    """A slow host of texts, which notes each request."""
    items, fetched = texts(110).items, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path)
            time.sleep(1.3)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(items[int(self.path[1:])].encode())

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        yield host, [f"http://{host}/{number}" for number in range(len(items))], fetched
        server.shutdown()


@pytest.fixture
def cluster(label_studio, database, redis, files, tmp_path):
    run_sql(database, "CREATE DATABASE ranker")
    variables = {
        "LABEL_STUDIO_URL": label_studio.url,
        "LABEL_STUDIO_API_KEY": label_studio.token,
        "LABEL_RANKER_DATABASE_URL": database_url(database, "ranker"),
        "LABEL_RANKER_REDIS_URL": redis.url,
        "LABEL_RANKER_POLL_SECONDS": "2",
        "LABEL_RANKER_BACK_OFF": "0",
        "LABEL_RANKER_MEDIA_HOSTS": files[0],
    }

    def on_disk(name, **more):
        return os.environ | variables | {"LABEL_RANKER_DATA_DIR": str(tmp_path / name)} | more

    with ExitStack() as stack:
        port, log = free_port(), tmp_path / "log"
        serve = [*COMMAND, "serve", "--no-worker", "--port", str(port)]
        program = stack.enter_context(web_program(serve, on_disk("web"), port, log))
        assert "No worker is running" in run_cli(variables, "retrain", 1, succeeds=False)
        workers = []
        for name in ("one", "two"):
            proxy = stack.enter_context(proxy_to(label_studio.url))
            environment = on_disk(name, LABEL_STUDIO_URL=proxy.url)
            output = stack.enter_context(log.open("a"))
            process = subprocess.Popen([*COMMAND, "worker"], env=environment, stderr=output)
            stack.callback(stop_process, process)
            workers.append(Worker(process, proxy))
        service = Service(Settings.from_variables(variables))
        eventually(lambda: len(service.shared.workers()) == 2)
        yield LocalBackend(program, service, variables), workers
    assert "Traceback" not in log.read_text()
    run_sql(database, "DROP DATABASE ranker WITH (FORCE)")


def test_workers_share_the_encoding_and_take_over_from_each_other(
    cluster, new_project, people, files, redis, database
):
    backend, workers = cluster
    project = new_project(table(100), backend)
    project.connect("--votes", "adaptive")

    _, addresses, fetched = files
    config = (
        '<View><Text name="t" value="$url" valueType="url"/><TextArea name="a" toName="t"/></View>'
    )
    large_id = project.admin.call("POST", "/api/projects/", json={"label_config": config})["id"]
    project.admin.import_tasks(large_id, [{"data": {"url": each}} for each in addresses])
    large = LiveProject(large_id, {}, project.admin, backend)
    large.connect("--text-features", "tfidf")
    assert_whole(large)
    jobs = backend.service.store.journal(large.id).job_totals
    eventually(lambda: "help" in [total.job for total in jobs()], 20)  # The other worker's share.
    assert len(fetched) < len(addresses) + 2 * 32, "they meet in one batch each at most"

    for worker in workers:
        worker.proxy.calls.clear()
    with people_labelling(project, people) as labelling:
        labelling.wait_for_recovery()
        (owner,) = (worker for worker in workers if worker.writes())
        (other,) = (worker for worker in workers if worker is not owner)

        def kill_machine():
            for process in (owner.process, *children(owner.process, WORKER))[::-1]:
                process.send_signal(signal.SIGKILL)

        owner.proxy.fail_next("PATCH /api/predictions/", strike=kill_machine)
        eventually(lambda: not owner.proxy.faults)
        labelling.wait_for_recovery()
        assert other.writes()

        redis.kill()
        assert "Cannot use Redis" in project.cli("retrain", succeeds=False)
        redis.start()
        labelling.wait_for_recovery()

        # Without its locks a worker must end, as another may be doing its jobs.
        (before,) = children(other.process, WORKER)
        ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'ranker'"
        run_sql(database, ending)
        eventually(lambda: before not in children(other.process, WORKER))
        labelling.wait_for_recovery()

    assert_whole(project)
    login = backend.service.credentials.admin
    page = f"{backend.program.url}/admin/projects/{project.id}"
    assert requests.get(page, auth=(login.user, login.password), timeout=30).ok
    project.cli("disconnect", "--yes", "--purge")
    assert (project.record(), project.our_rows()) == (None, [])


HOLDER = """
import sys, time
from label_ranker.runtime.sharing import advisory, servers
advisory.LEASE_SECONDS = 3
with servers.Servers(sys.argv[1], "redis://127.0.0.1").lock("project"):
    print("held", flush=True)
    time.sleep(300)
"""


def test_a_frozen_process_loses_its_lock_and_ends_when_it_wakes(database):
    url = database_url(database)
    lock = partial(Servers(url, "redis://127.0.0.1").lock, "project")
    with subprocess.Popen([sys.executable, "-c", HOLDER, url], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline() == b"held\n"
            time.sleep(3.5)
            with if_free(lock) as is_free:
                assert not is_free, "its heartbeat keeps the lease"
            holder.send_signal(signal.SIGSTOP)
            with lock(30):
                holder.send_signal(signal.SIGCONT)
                assert holder.wait(30) == 1
        finally:
            holder.kill()

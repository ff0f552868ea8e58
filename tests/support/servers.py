"""A real PostgreSQL and Redis on loopback, from conda-forge: no administrator need install them."""

import asyncio
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import psycopg_pool
from filelock import FileLock
from platformdirs import user_cache_path
from rattler import VirtualPackage, install, solve

from label_ranker.base.ports import free_port


@contextmanager
def local_postgres():
    """Yield the variables that make Label Studio use a fresh database."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with TemporaryDirectory(prefix="label-ranker-postgres-") as name:
        folder, port = Path(name), free_port()
        install_from_conda_forge("postgresql >=15", folder / "programs")
        folder.chmod(0o1777)

        def run(program, *arguments):
            command = [folder / "programs" / "bin" / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C")
        options = f"-p {port} -h 127.0.0.1 -c unix_socket_directories=''"
        options += " -c fsync=off -c jit=off"  # Its data is thrown away, and its queries are small.
        options += " -c autovacuum_naptime=2"  # Plans for an empty table are slow on a filled one.
        run("pg_ctl", "start", "--wait", "--log", folder / "log", "-o", options)
        try:
            yield {"DJANGO_DB": "default", "POSTGRE_HOST": "127.0.0.1", "POSTGRE_PORT": str(port)}
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def run_sql(database, statement, *values):
    """In Label Studio's own database."""
    with psycopg.connect(database_url(database), autocommit=True) as db:
        db.execute(statement, values)


def database_url(database, name="postgres"):
    return f"postgresql://postgres@127.0.0.1:{database['POSTGRE_PORT']}/{name}"


class Redis:
    """It keeps nothing on disk, so each start is with no data."""

    def __init__(self, folder):
        install_from_conda_forge("redis-server", folder)
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        self._command = [folder / "bin" / "redis-server", "--bind", "127.0.0.1", "--save", ""]
        self._command += ["--port", str(port)]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept connections" in line for line in self._process.stdout)

    def kill(self):
        with self._process:
            self._process.kill()


def install_from_conda_forge(package, prefix):
    async def run():
        found = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
        await install(found, target_prefix=prefix, show_progress=False)

    with FileLock(user_cache_path("label-ranker", ensure_exists=True) / "conda.lock"):
        asyncio.run(run())


def with_connection_pool(folder):
    """The variables that give Label Studio one, without changing its venv."""
    (folder / "psycopg_pool").symlink_to(Path(psycopg_pool.__file__).parent)
    shutil.copy(Path(__file__).with_name("pooled_settings.py"), folder)
    return {"PYTHONPATH": str(folder), "DJANGO_SETTINGS_MODULE": "pooled_settings"}

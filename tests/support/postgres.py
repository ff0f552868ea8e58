"""A real PostgreSQL on loopback, from conda-forge, so that no administrator need install one."""

import asyncio
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path
from rattler import VirtualPackage, install, solve

from label_ranker.ports import free_port


@contextmanager
def local_postgres():
    """Yield the variables that make Label Studio use a fresh database."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with TemporaryDirectory(prefix="label-ranker-postgres-") as name:
        folder, port = Path(name), free_port()
        with FileLock(user_cache_path("label-ranker", ensure_exists=True) / "postgres.lock"):
            asyncio.run(_install(folder / "programs"))
        folder.chmod(0o1777)

        def run(program, *arguments):
            command = [folder / "programs" / "bin" / program, "-D", folder / "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C")
        options = f"-p {port} -h 127.0.0.1 -c unix_socket_directories=''"
        options += " -c fsync=off -c jit=off"  # Its data is thrown away, and its queries are small.
        run("pg_ctl", "start", "--wait", "--log", folder / "log", "-o", options)
        try:
            yield {"DJANGO_DB": "default", "POSTGRE_HOST": "127.0.0.1", "POSTGRE_PORT": str(port)}
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


async def _install(prefix):
    packages = await solve(
        ["conda-forge"], ["postgresql >=15"], virtual_packages=VirtualPackage.detect()
    )
    await install(packages, target_prefix=prefix, show_progress=False)

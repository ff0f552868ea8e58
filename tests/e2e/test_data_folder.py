"""The data folder is deleted, damaged, full or restored from a backup, while people label."""

import random
import shutil
import sqlite3
from contextlib import closing

import psutil
import pytest

from label_ranker.runtime.supervisor import WEB_SERVER, WORKER, stop_process
from tests.support.examples import table
from tests.support.faults import assert_whole, children, people_labelling, reopen
from tests.support.live import eventually


def back_up(project, backup):
    folder = project.backend.service.folder
    backup.mkdir()
    with closing(sqlite3.connect(folder / "store.db")) as db:
        db.execute("VACUUM INTO ?", [str(backup / "store.db")])
    for name in ("secret", "admin-password"):
        shutil.copy(folder / name, backup)


def stop_and_restore(project, backup):
    folder = project.backend.service.folder
    stop_process(project.backend.program.process)
    shutil.rmtree(folder)
    backup.rename(folder)


@pytest.mark.long
def test_a_lost_or_damaged_folder_is_rebuilt_from_label_studio(new_project, people, start_backend):
    project = new_project(table(200), start_backend())
    before, folder = project.settings(), project.backend.service.folder
    paused = new_project(table(10), project.backend)
    paused.connect()
    paused.cli("pause")
    project.connect("--depth", "77")
    rows = [row["id"] for row in project.our_rows()]
    password = project.backend.service.credentials.admin.password

    with people_labelling(project, people) as labelling:
        labelling.wait_for_recovery()
        shutil.rmtree(folder)
        eventually((folder / "admin-password").exists)
        project.backend = reopen(project.backend)
        labelling.wait_for_recovery()
        assert project.backend.service.credentials.admin.password == password
        paused.backend = project.backend
        paused.label_next(people[2])
        eventually(lambda: paused.record() and paused.record().pause_reason)
        assert paused.settings() == before

        stop_process(project.backend.program.process)
        project.backend.service.store.close()
        # The first page is whole, so the store opens, and only a job finds the damage.
        noise = random.Random(0).randbytes
        for name, whole in (("store.db", 3 * 4096), ("jobs.db", 0), ("secret", 0)):
            content = (folder / name).read_bytes()
            (folder / name).write_bytes(content[:whole] + noise(len(content) - whole))
        for journal in folder.glob("*.db-*"):
            journal.unlink()
        backend = start_backend()
        eventually(
            lambda: (folder / "damaged-store.db").exists() and (folder / "store.db").exists()
        )
        project.backend = reopen(backend)
        labelling.wait_for_recovery()

    assert_whole(project)
    assert "store.db is damaged. Rebuilding" in (folder / "serve.log").read_text()
    assert project.status()["options"]["depth"] == 77
    assert [row["id"] for row in project.our_rows()] == rows
    assert (len(project.backends()), len(project.webhooks())) == (1, 1)
    project.cli("disconnect", "--yes")
    assert project.settings() == before


def test_a_backup_older_than_label_studios_state_is_brought_up_to_date(
    new_project, people, start_backend, tmp_path
):
    project = new_project(table(40), start_backend())
    project.connect()
    back_up(project, tmp_path / "backup")
    # The order changes and the number of our predictions does not, so no count gives it away.
    for _ in range(6):
        project.label_next(people[0])
    project.cli("retrain", "--wait")
    ids = [row["id"] for row in project.our_rows()]

    stop_and_restore(project, tmp_path / "backup")
    project.backend = start_backend()
    eventually(lambda: project.status()["labelled_tasks"] == 6)

    assert_whole(project)
    assert [row["id"] for row in project.our_rows()] == ids
    assert project.queue()[0] == project.label_next(people[0])


@pytest.mark.parametrize("votes_in_backup", ["project", "2"])
@pytest.mark.long
def test_a_backup_from_before_a_change_of_votes_keeps_the_projects_own_maximum(
    new_project, start_backend, tmp_path, votes_in_backup
):
    project = new_project(table(10), start_backend())
    project.connect("--votes", votes_in_backup)
    back_up(project, tmp_path / "backup")
    project.connect("--votes", "3")

    stop_and_restore(project, tmp_path / "backup")
    project.backend = start_backend()
    eventually(lambda: project.record().options.votes == 3)
    project.cli("disconnect", "--yes")

    assert project.admin.call("GET", f"/api/projects/{project.id}/")["maximum_annotations"] == 1


@pytest.mark.long
def test_a_full_disk_is_named_and_work_goes_on_once_there_is_room(
    new_project, people, start_backend
):
    project = new_project(table(150), start_backend(LABEL_RANKER_POLL_SECONDS="1"))
    project.connect()
    serve, log = project.backend.program.process, project.backend.service.folder / "serve.log"

    def limit_files_to(size):
        for process in children(serve, WORKER) + children(serve, WEB_SERVER):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    with people_labelling(project, people) as labelling:
        limit_files_to(4096)  # Room for the log, but not for one page of a database.
        eventually(lambda: "disk is not full" in log.read_text())
        labelling.wait_for_labels(3)
        limit_files_to(psutil.RLIM_INFINITY)
        labelling.wait_for_recovery()

    assert_whole(project)
    assert "Traceback" not in log.read_text()

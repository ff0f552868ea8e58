import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, create_engine, make_url

from label_ranker.base.ports import free_port
from label_ranker.store import Store
from label_ranker.store.tables import Base
from tests.support.live import run_cli
from tests.support.stored import answer, task


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_build_the_schema_that_the_code_expects(tmp_path):
    url = make_url(f"sqlite:///{tmp_path}/store.db")
    Store(url)
    with create_engine(url, poolclass=NullPool).connect() as db:
        assert compare_metadata(MigrationContext.configure(db), Base.metadata) == []


def test_only_a_real_change_counts_as_one(service, project):
    tasks = service.store.tasks(7)
    labelled = task(1, "one", answer(1, 1, "a"))

    def counters_after(*saved):
        tasks.save(saved)
        now = service.store.projects.get(7)
        return now.data_version, now.work_version, now.labels_seen

    assert counters_after(task(1, "one"), task(2, "two")) == (1, 1, 0)
    assert counters_after(task(1, "one")) == (1, 1, 0)
    assert counters_after(labelled) == (1, 2, 1)
    assert counters_after(labelled) == (1, 2, 1)
    assert counters_after(task(1, "edited", *labelled.annotations)) == (2, 3, 1)
    assert counters_after(task(2, "two", answer(2, 1, None))) == (2, 4, 1)


def test_forgetting_a_project_leaves_none_of_its_data(service, project):
    store = service.store
    store.tasks(7).save([task(1, "private", answer(1, 1, "a"))])
    store.slots(7).append([1])
    store.vectors(7, "e").add({b"k": b"v"})

    store.projects.forget(7)

    assert (store.tasks(7).shown_values(), store.tasks(7).annotations()) == ({}, [])
    assert (store.slots(7).all(), store.vectors(7, "e").digests()) == ([], set())


def test_the_data_folder_is_for_its_owner_only(service, project):
    _ = service.credentials, service.rounds.is_due(7)
    for name in (".", "secret", "admin-password", "store.db", "jobs.db"):
        assert stat.S_IMODE((service.folder / name).stat().st_mode) & 0o077 == 0, name


@pytest.mark.parametrize(
    ("version", "message"),
    [("9999", "A newer label-ranker wrote"), ("0003", "0003, which is from before the first")],
)
def test_a_store_of_an_unknown_format_is_refused_and_left_as_it_is(
    service, project, version, message
):
    with closing(sqlite3.connect(service.folder / "store.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = ?", [version])
    variables = {"LABEL_STUDIO_URL": "http://127.0.0.1:9", "LABEL_STUDIO_API_KEY": "unused"}

    printed = run_cli(variables, "serve", "--port", free_port(), succeeds=False)

    assert message in printed
    assert service.store.projects.get(7).title == "Seven"
    assert not list(service.folder.glob("damaged-*"))

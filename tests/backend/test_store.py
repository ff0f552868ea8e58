import stat

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, make_url

from label_ranker.store import Store
from label_ranker.store.tables import Base
from tests.support.stored import answer, task


def test_the_migrations_build_the_schema_that_the_code_expects(tmp_path):
    url = make_url(f"sqlite:///{tmp_path}/store.db")
    Store(url)
    with create_engine(url).connect() as db:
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
    assert counters_after(task(1, "edited", *labelled.answers)) == (2, 3, 1)
    assert counters_after(task(2, "two", answer(2, 1, None))) == (2, 4, 1)


def test_forgetting_a_project_leaves_none_of_its_data(service, project):
    store = service.store
    store.tasks(7).save([task(1, "private", answer(1, 1, "a"))])
    store.slots(7).append([1])
    store.vectors(7, "e").add({b"k": b"v"})

    store.projects.forget(7)

    assert (store.tasks(7).shown_values(), store.tasks(7).answers()) == ({}, [])
    assert (store.slots(7).all(), store.vectors(7, "e").all()) == ([], {})


def test_the_data_folder_is_for_its_owner_only(service, project):
    _ = service.credentials, service.rounds
    for name in (".", "secret", "admin-password", "store.db", "jobs.db"):
        assert stat.S_IMODE((service.folder / name).stat().st_mode) & 0o077 == 0, name


@pytest.mark.parametrize("version", ["0001", "0002", "0003"])
def test_a_store_of_an_earlier_format_opens_whole_and_is_read_again(tmp_path, version):
    url = make_url(f"sqlite:///{tmp_path}/store.db")
    config = Config()
    config.set_main_option("script_location", "label_ranker.store:migrations")
    with create_engine(url).begin() as db:
        config.attributes["connection"] = db
        command.upgrade(config, version)
        old = MetaData()
        old.reflect(db)
        own = {"title": "Seven", "cursor": {"reading_key": "ab"}}
        for table in old.sorted_tables:
            if table.name != "alembic_version":
                samples = {dict: {}, str: "x", bytes: b"x", bool: False}
                row = {c.name: own.get(c.name, samples.get(c.type.python_type, 7)) for c in table.c}
                db.execute(table.insert().values(row))

    store = Store(url)

    assert (store.projects.get(7).title, store.projects.get(7).cursor) == ("Seven", {})
    assert [given.id for given in store.tasks(7).answers()] == [7]
    assert [place.prediction_id for place in store.slots(7).all()] == [7]

import json
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, create_engine, make_url

from label_ranker.base.ports import free_port
from label_ranker.store import Store
from label_ranker.store.tables import Base
from tests.support.live import run_cli
from tests.support.stored import answer, task


@pytest.mark.filterwarnings("ignore:.*expression-based index")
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
    assert counters_after(task(1, "edited", *labelled.annotations)) == (2, 3, 1)
    assert counters_after(task(2, "two", answer(2, 1, None))) == (2, 4, 1)


def test_forgetting_a_project_leaves_none_of_its_data(service, project):
    store = service.store
    store.tasks(7).save([task(1, "private", answer(1, 1, "a"))])
    store.slots(7).append([1])
    store.vectors(7, "e").add({b"k": b"v"})

    store.projects.forget(7)

    assert (store.tasks(7).shown_values(), store.tasks(7).answers()) == ({}, [])
    assert (store.slots(7).all(), store.vectors(7, "e").digests()) == ([], set())


def test_the_data_folder_is_for_its_owner_only(service, project):
    _ = service.credentials, service.rounds.is_due(7)
    for name in (".", "secret", "admin-password", "store.db", "jobs.db"):
        assert stat.S_IMODE((service.folder / name).stat().st_mode) & 0o077 == 0, name


@pytest.mark.filterwarnings("ignore:.*expression-based index")
@pytest.mark.parametrize("version", ["0002", "0003", "0006"])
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
        own |= {"chosen_options": {"prelabel": True}, "result": ["our answer"]}
        for table in old.sorted_tables:
            if table.name != "alembic_version":
                samples = {dict: {}, str: "x", bytes: b"x", bool: False}
                row = {c.name: own.get(c.name, samples.get(c.type.python_type, 7)) for c in table.c}
                db.execute(table.insert().values(row))

    store = Store(url)

    assert (store.projects.get(7).title, store.projects.get(7).cursor) == ("Seven", {})
    assert [(a.id, a.author, a.origin) for a in store.tasks(7).answers()] == [(7, 7, "person")]
    assert [place.prediction_id for place in store.slots(7).all()] == [7]
    store.prelabels(7).save({7: ["a default"]})  # As the next read of the task does.
    assert store.prelabels(7).of([7]) == {7: ["our answer" if version == "0006" else "a default"]}


def test_a_data_folder_of_the_first_format_opens_whole(service):
    with closing(sqlite3.connect(service.folder / "store.db")) as db:
        db.executescript(Path(__file__).with_name("first_format.sql").read_text())
    (service.folder / "secret").write_text("known-to-label-studio")

    status = json.loads(run_cli({}, "status", 3, "--json", succeeds=False))
    queue = [place.task_id - 220_000 for place in service.store.slots(3).served()]

    assert (status["title"], status["state"], status["tasks_read"]) == ("Texts", "stopped", 12)
    assert service.store.projects.get(3).phase == "live"
    assert (status["options"]["depth"], status["options"]["text_features"]) == (77, "tfidf")
    assert queue == [5, 12, 7, 2, 1, 6, 4, 3]
    assert service.store.projects.get(3).original.sampling == "Sequential sampling"
    assert len(service.store.tasks(3).answers()) == 4
    assert service.store.slots(3).count("published") == 12
    assert service.credentials.backend.password == "known-to-label-studio"
    assert stat.S_IMODE((service.folder / "secret").stat().st_mode) == 0o600


def test_a_store_of_a_later_format_is_refused_and_left_as_it_is(service, project):
    with closing(sqlite3.connect(service.folder / "store.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    variables = {"LABEL_STUDIO_URL": "http://127.0.0.1:9", "LABEL_STUDIO_API_KEY": "unused"}

    printed = run_cli(variables, "serve", "--port", free_port(), succeeds=False)

    assert "A newer label-ranker wrote" in printed
    assert service.store.projects.get(7).title == "Seven"
    assert not list(service.folder.glob("damaged-*"))

import stat

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url

from label_ranker.store.database import open_database
from label_ranker.store.tables import Base
from label_ranker.votes import majority_labels
from tests.support.stored import answer, task


def test_the_migrations_build_the_schema_that_the_code_expects(tmp_path):
    with open_database(make_url(f"sqlite:///{tmp_path}/store.db")).connect() as db:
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


def test_the_majority_wins_a_person_votes_once_and_skips_are_no_votes():
    answers = [
        *(answer(1, 1, "a"), answer(1, 2, "b"), answer(1, 3, "b")),
        *(answer(2, 1, "a"), answer(2, 1, "a"), answer(2, 1, "b")),
        *(answer(3, 1, None), answer(3, 2, None), answer(3, 3, "a")),
        answer(4, 1, None),
    ]
    assert majority_labels(answers) == {1: "b", 2: "b", 3: "a"}

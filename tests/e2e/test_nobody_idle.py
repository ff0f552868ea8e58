"""While open tasks remain, nobody is told that there are none."""

import pytest

from label_ranker.demo.data import FIELD
from label_ranker.runtime.supervisor import stop_process
from tests.support.examples import table, texts
from tests.support.live import eventually


def test_an_abandoned_lock_and_a_stopped_backend_leave_nobody_idle(
    new_project, start_backend, people
):
    project = new_project(texts(40), start_backend())
    project.connect()
    abandoned = people[0].next_task(project.id)["id"]
    for _ in range(5):
        project.label_next(people[1])
    project.settle()
    order = [task_id for task_id in project.queue() if task_id != abandoned]

    stop_process(project.backend.program.process)

    assert [project.label_next(people[1 + turn % 3]) for turn in range(34)] == order
    assert people[1].next_task(project.id) is None
    assert project.queue() == [abandoned]
    assert "not being updated" in project.cli("status", succeeds=False)


@pytest.mark.long
def test_a_large_project_gets_the_whole_reserve(new_project, start_backend, people, size):
    reserve = size(1_500, full=20_000)
    backend = start_backend(**size({"LABEL_RANKER_RESERVE": str(reserve)}, full={}))
    project = new_project(table(size(8_000, full=21_000)), backend)

    assert "The rest are being read" in project.cli("connect", "--yes")
    first = people[0].next_task(project.id)["id"]
    eventually(
        lambda: project.backend.service.store.slots(project.id).count("served") >= reserve, 300
    )
    stop_process(project.backend.program.process)

    rows = project.backend.service.label_studio.our_slots(project.id)
    assert len({row.task for row in rows}) == len(rows) >= reserve
    order = [row.task for row in sorted(rows, key=lambda row: row.score)]
    order.remove(first)
    assert [project.label_next(people[1]) for _ in range(12)] == order[:12]


@pytest.mark.long
def test_the_reserve_is_refilled_below_half(new_project, start_backend, people):
    project = new_project(table(400), start_backend(LABEL_RANKER_RESERVE="100"))
    project.connect("--retrain", "manual", "--depth", "10")
    assert len(project.queue()) == 100

    for _ in range(50):
        project.label_next(people[0])
    project.settle()
    half = project.queue()
    assert len(half) == 50
    project.label_next(people[0])
    project.settle()

    assert len(project.queue()) == 100
    assert project.queue()[:49] == half[1:]

    project.label_next(people[0])
    project.change(sampling="Uniform sampling")
    assert "Live" in project.cli("connect", "--yes"), "though the reserve is not full"


def test_new_tasks_are_served_although_every_older_one_is_held(new_project, people):
    project = new_project(texts(2))
    project.connect("--retrain", "manual")
    for person in people[:2]:
        person.next_task(project.id)

    tasks = [{"data": {FIELD: text}} for text in texts(150, seed=1).items]
    with project.backend.service.supplies.lock(project.id)():
        new = project.admin.import_tasks(project.id, tasks)
        # Nothing can be encoded or ranked while we hold that lock.
        assert eventually(lambda: people[2].next_task(project.id), 15)["id"] in new

    project.settle()
    assert sorted(project.queue()) == [*project.truth, *new]

"""What is shared between machines, as far as it needs no server."""

from collections import Counter

import pytest

from label_ranker.base.ports import free_port
from label_ranker.features.cache import Share
from label_ranker.runtime.job_queue import worker_for
from tests.support.live import run_cli

LABEL_STUDIO = {"LABEL_STUDIO_URL": "http://127.0.0.1:9", "LABEL_STUDIO_API_KEY": "unused"}
DATABASE, REDIS = "LABEL_RANKER_DATABASE_URL", "LABEL_RANKER_REDIS_URL"


def test_a_worker_that_leaves_moves_only_its_own_projects():
    before = {project: worker_for(project, [0, 1, 2]) for project in range(300)}
    after = {project: worker_for(project, [0, 2]) for project in range(300)}

    assert min(Counter(before.values()).values()) > 70
    assert all(after[project] == worker for project, worker in before.items() if worker != 1)


def test_workers_start_on_different_keys_and_each_would_do_them_all():
    keys = [bytes([number]) for number in range(90)]
    orders = [Share(part, 3).ordered(keys) for part in range(3)]

    assert all(sorted(order) == keys for order in orders)
    assert sorted(key for order in orders for key in order[:30]) == keys


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({}, "On one machine, `label-ranker serve` runs both"),
        ({REDIS: "redis://127.0.0.1"}, "Set both"),
        (
            {DATABASE: "mysql://u:hunter2@127.0.0.1/db"},
            "DATABASE_URL: must start with postgresql://",
        ),
        ({DATABASE: "postgresql://u:x@hunter2@127.0.0.1/db"}, "write it as %40"),
        ({DATABASE: "postgresql://u:hunter2/x@127.0.0.1/db"}, "write / as %2F"),
        (
            {DATABASE: "postgres://u:hunter2@127.0.0.1:{}/db", REDIS: "redis://127.0.0.1:{}"},
            "Cannot use PostgreSQL (Connection refused)",
        ),
    ],
)
def test_a_worker_names_a_wrong_setting_and_not_its_password(variables, cause):
    closed = {name: value.format(free_port()) for name, value in variables.items()}

    printed = run_cli(LABEL_STUDIO | closed, "worker", succeeds=False)

    assert cause in printed
    assert "hunter2" not in printed

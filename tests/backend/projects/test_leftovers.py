"""What `status` says of the predictions that a disconnect has parked."""

from datetime import UTC, datetime

from tests.support.live import run_cli

DUE = datetime(2027, 1, 7, 9, 30, tzinfo=UTC).timestamp()


def test_with_no_backend_running_it_says_that_they_will_stay(service):
    service.store.leftovers.save(8, predictions=1_200, due_at=DUE)

    for printed in (run_cli({}, "status"), run_cli({}, "status", 8)):
        assert "holds 1,200 of our predictions" in printed
        assert "after 2027-01-07 09:30 UTC. That needs the backend, which is not running" in printed
        assert "disconnect 8 --purge" in printed


def test_a_project_that_is_connected_again_has_a_note_and_no_advice_to_purge(service, project):
    service.store.leftovers.save(7, predictions=3, due_at=DUE)

    printed = run_cli({}, "status", 7, succeeds=False)

    assert "holds 3 of our predictions" in printed
    assert "--purge" not in printed

"""The states of a connection and of a retrain, and the writes that move between them."""

import pytest
from sqlalchemy import Engine, event

from label_ranker.options.table import Options
from label_ranker.store.states import PauseReason, Phase, RetrainState, Stage
from label_ranker.store.transitions import Terms
from tests.support.stored import task


@pytest.fixture
def store(service, project):
    return service.store


@pytest.fixture
def terms(project, fake):
    return Terms(
        remote=fake.project(7),
        backend=fake.backends[0],
        backend_url=project.backend_url,
        options=Options(depth=5),
        original=project.original,
        voting=None,
        overlaps_to_write=0,
        reviewer_ids={},
        copied_version=None,
        other_models={},
        webhook_note=None,
    )


def state(store):
    project = store.projects.get(7)
    return project.phase, project.paused_for


def test_a_connection_keeps_its_phase_through_a_pause(store):
    connection = store.connection(7)
    assert state(store) == (Phase.CONNECTING, None)
    connection.go_live()
    connection.pause(PauseReason.BACKEND_REMOVED)
    assert state(store) == (Phase.LIVE, PauseReason.BACKEND_REMOVED)
    connection.resume()
    assert state(store) == (Phase.LIVE, None)
    connection.disconnect(3, 10)
    assert state(store) == (Phase.DISCONNECTING, None)
    assert store.projects.get(7).removal == {"done": 3, "total": 10}


def test_beginning_replaces_an_earlier_project_with_the_same_id(store, terms):
    store.tasks(7).save([task(1)])
    store.connection(7).go_live()

    store.connection(7).begin(terms)

    assert (state(store), store.tasks(7).count()) == ((Phase.CONNECTING, None), 0)
    assert store.projects.get(7).retrain.stage == Stage.REQUESTED


def test_renewing_saves_the_options_and_ends_a_pause_only_if_told_to(store, terms):
    connection = store.connection(7)
    connection.request_pause()
    connection.pause(PauseReason.ADMIN_ASKED)
    store.facts(7).note_outcome("round", "It failed.")

    connection.renew(terms, resume_as=None, reload=False)
    project = store.projects.get(7)
    assert (project.options.depth, project.error) == (5, None)
    assert (project.paused_for, project.is_paused_by_admin) == (PauseReason.ADMIN_ASKED, True)

    connection.renew(terms, resume_as=Phase.LIVE, reload=False)
    assert state(store) == (Phase.LIVE, None)
    assert not store.projects.get(7).is_paused_by_admin


STORED_REASONS = {
    PauseReason.BACKEND_REMOVED: "our backend was removed under Settings > Model",
    PauseReason.ADMIN_ASKED: "an admin asked for that",
    PauseReason.AWAITS_CONSENT: "going live would end the pre-labels of '{x}'",
    PauseReason.UNFIT_OPTIONS: "the options that it was added with cannot work",
    PauseReason.SAMPLING_CHANGED: "its task sampling was changed to '{x}' in Label Studio",
    PauseReason.VERSION_CHANGED: "its pre-labels were set to come from '{x}' in Label Studio",
}


@pytest.mark.parametrize("reason", PauseReason)
def test_each_reason_is_stored_as_released_versions_store_it_and_read_back(store, reason):
    store.connection(7).pause(reason, "{x}")

    project = store.projects.get(7)
    assert (project.pause_reason, project.paused_for) == (STORED_REASONS[reason], reason)


def test_a_retrain_that_is_overtaken_gets_as_far_as_the_later_one():
    retrains = RetrainState(requested=4, synced=3, ranked=3, published=1, by_admin=2)

    assert list(map(retrains.stage_of, (1, 2, 3, 4))) == [
        Stage.PUBLISHED,
        Stage.RANKED,
        Stage.RANKED,
        Stage.REQUESTED,
    ]
    assert (retrains.awaits_ranking, retrains.awaits_publishing) == (False, True)
    assert retrains.admin_is_waiting


def test_a_request_made_while_another_is_ranked_is_not_lost(store):
    retrain = store.retrain(7)
    retrain.mark_synced(1)
    before = store.projects.get(7)

    number = retrain.request(by_admin=True)
    retrain.mark_ranked(1, before, labels=0)
    retrain.mark_published(1)

    now = store.projects.get(7).retrain
    assert (now.stage_of(1), now.stage_of(number)) == (Stage.PUBLISHED, Stage.REQUESTED)
    assert now.admin_is_waiting


@pytest.mark.parametrize(
    ("transition", "columns"),
    [
        (lambda store: store.connection(7).go_live(), {"phase", "published_at"}),
        (lambda store: store.connection(7).pause(PauseReason.ADMIN_ASKED), {"pause_reason"}),
        (lambda store: store.connection(7).disconnect(), {"phase", "removal", "supply_error"}),
        (lambda store: store.retrain(7).request(by_admin=False), {"retrain_requested"}),
        (lambda store: store.retrain(7).mark_synced(1), {"retrain_synced"}),
        (lambda store: store.retrain(7).mark_published(1), {"retrain_published"}),
        (lambda store: store.facts(7).note_outcome("supply", None), {"supply_error"}),
    ],
)
def test_a_transition_is_one_update_of_its_own_columns(store, transition, columns):
    updates = []

    def note(_connection, _cursor, statement, *_rest):
        if statement.startswith("UPDATE projects SET "):
            assigned = statement.removeprefix("UPDATE projects SET ").split(" WHERE ")[0]
            updates.append({each.split("=")[0] for each in assigned.split(", ")})

    event.listen(Engine, "before_cursor_execute", note)
    try:
        transition(store)
    finally:
        event.remove(Engine, "before_cursor_execute", note)

    assert updates == [columns]

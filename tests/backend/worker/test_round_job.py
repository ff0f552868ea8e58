"""Rounds and supply jobs, run by hand against a Label Studio in memory."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from threading import Barrier, BrokenBarrierError

import pytest

from label_ranker.features import pipeline
from label_ranker.label_studio.order_settings import RANKED_SETTINGS
from label_ranker.label_studio.priorities import HEAD
from label_ranker.ordering.back_off import BackOff
from label_ranker.ordering.learner_cache import LearnerCache
from label_ranker.projects.pausing import pause
from label_ranker.store.states import PauseReason, Phase, Stage
from label_ranker.worker.round_job import RoundJob
from label_ranker.worker.supply_job import SupplyJob


class Jobs:
    """The jobs of project 7."""

    def __init__(self, service):
        learners, self._store = LearnerCache(), service.store
        self._round = RoundJob(service, learners, BackOff(0))
        self._supply = SupplyJob(service, learners, 0)

    @property
    def record(self):
        return self._store.projects.get(7)

    def round(self):
        return self._round(7)

    def supply(self):
        return self._supply(7)

    def set_options(self, **options):
        self._store.projects.change(7, chosen_options=self.record.chosen_options | options)


@pytest.fixture
def jobs(service, fake):
    fake.add(range(1, 41), seconds_ago=3600)
    return Jobs(service)


@pytest.fixture
def live(jobs):
    for step in (jobs.round, jobs.supply, jobs.round, jobs.round):
        step()
    return jobs


def serving(fake):
    return fake.project(7).serving


def test_a_project_goes_live_only_once_its_order_is_in_label_studio(jobs, fake, service):
    jobs.round()
    assert (jobs.record.phase, serving(fake)) == (Phase.CONNECTING, jobs.record.original)
    assert service.supplies.is_due(7)

    jobs.supply()
    assert jobs.record.phase == Phase.CONNECTING

    jobs.round()
    assert (jobs.record.phase, serving(fake)) == (Phase.LIVE, RANKED_SETTINGS)
    assert sorted(fake.order()) == list(range(1, 41))


def test_a_round_reads_then_writes_then_mends_the_settings(live, fake, service):
    for task_id in fake.order()[:6]:
        fake.label(task_id)
    fake.settings["model_version"] = ""
    fake.calls.clear()

    live.round()

    steps = [call for call, _ in groupby(fake.calls)]
    assert steps == ["project", "models", "latest_tasks", "write", "change_project"]
    assert serving(fake) == RANKED_SETTINGS
    # The head that this round wrote was ranked on the labels that it read.
    assert service.store.projects.rounds(7)[-1].newest_answer == max(
        each.id for task in fake.tasks.values() for each in task.annotations
    )
    leading = service.store.slots(7).served(8)
    assert [slot.task_id for slot in leading] == fake.order()[:8]
    assert all(slot.published_priority in HEAD for slot in leading)
    assert service.reviews.is_due(7)


def test_a_round_with_nothing_new_writes_nothing(live, fake):
    fake.calls.clear()

    assert not live.round()
    assert fake.calls == ["project", "latest_tasks"]


def test_a_retrain_passes_its_stages_in_order(live, fake, service):
    for task_id in fake.order()[:6]:
        fake.label(task_id)
    number = service.store.retrain(7).request(by_admin=True)

    stages = []
    for step in (live.supply, live.round, live.round, live.supply, live.round):
        step()
        stages.append(live.record.retrain.stage_of(number))

    assert stages == [Stage.REQUESTED, Stage.SYNCED, Stage.SYNCED, Stage.RANKED, Stage.PUBLISHED]
    done = service.store.journal(7).retrains()[0]
    assert (done.number, done.by_admin, done.labels) == (number, True, 6)


def test_a_request_made_during_a_sync_waits_for_the_next(live, fake, service, monkeypatch):
    def read_and_request(*arguments, **limits):
        monkeypatch.delattr(fake, "latest_tasks")
        service.store.retrain(7).request(by_admin=True)
        return fake.latest_tasks(*arguments, **limits)

    monkeypatch.setattr(fake, "latest_tasks", read_and_request)
    live.round()
    assert live.record.retrain.stage == Stage.REQUESTED

    live.round()
    assert live.record.retrain.stage == Stage.SYNCED


def test_a_policy_asks_for_one_retrain_at_a_time(live, fake):
    live.set_options(retrain="every:3")
    requested = []
    for task_id in fake.order()[:6]:
        fake.label(task_id)
        live.round()
        requested.append(live.record.retrain.requested)

    assert requested == [1, 1, 2, 2, 2, 2]
    assert not live.record.retrain.admin_is_waiting


@pytest.mark.parametrize(
    ("setting", "reason"),
    [("sampling", PauseReason.SAMPLING_CHANGED), ("model_version", PauseReason.VERSION_CHANGED)],
)
def test_an_admins_own_setting_pauses_the_project(live, fake, setting, reason):
    fake.settings[setting] = "their choice"
    fake.label(1)

    assert not live.round()

    assert (live.record.paused_for, live.record.labels_seen) == (reason, 0)
    assert "'their choice'" in live.record.pause_reason
    assert fake.settings[setting] == "their choice"
    assert fake.settings["sampling"] != RANKED_SETTINGS.sampling


def test_a_pause_ends_when_the_setting_is_put_back(live, fake):
    fake.settings["sampling"] = "Uniform sampling"
    live.round()
    fake.settings["sampling"] = RANKED_SETTINGS.sampling
    fake.label(1)

    live.round()

    assert (live.record.paused_for, live.record.labels_seen) == (None, 1)


def test_a_pause_that_an_admin_asked_for_restores_the_settings_and_lasts(live, fake, service):
    pause(service, 7)
    assert serving(fake) == live.record.original

    fake.settings |= RANKED_SETTINGS.model_dump()
    live.round()
    assert live.record.paused_for == PauseReason.ADMIN_ASKED


def test_removing_our_backend_pauses_the_project_at_the_next_audit(live, fake, service):
    fake.backends.clear()
    service.store.facts(7).note_audit(is_due_again=True)

    live.round()

    assert live.record.paused_for == PauseReason.BACKEND_REMOVED


def test_a_pause_for_unfit_options_lasts_while_they_are_refused(jobs, service):
    connection = service.store.connection(7)
    connection.note_adopted(by_admin=False, for_consent=False, refusal="No such question.")
    connection.pause(PauseReason.UNFIT_OPTIONS)
    jobs.round()
    assert jobs.record.paused_for == PauseReason.UNFIT_OPTIONS

    connection.note_adopted(by_admin=False, for_consent=False, refusal=None)
    jobs.round()
    assert jobs.record.paused_for is None


def test_a_disconnecting_project_is_left_to_the_supply_job(jobs, fake, service):
    service.store.connection(7).disconnect()

    assert not jobs.round()
    assert (fake.calls, service.supplies.is_due(7)) == ([], True)


def test_supply_jobs_that_start_together_share_their_pretrained_models(service, fake, monkeypatch):
    made, both, all_encoders = [], Barrier(2, timeout=0.5), pipeline.all_encoders

    def when_both_are_here():
        made.append(all_encoders())
        with suppress(BrokenBarrierError):
            both.wait()
        return made[-1]

    monkeypatch.setattr(pipeline, "all_encoders", when_both_are_here)
    fake.add(range(1, 5), seconds_ago=3600)
    jobs = Jobs(service)
    jobs.round()
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda _: jobs.supply(), range(2)))

    assert len(made) == 1

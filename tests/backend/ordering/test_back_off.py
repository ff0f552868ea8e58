import time
from types import SimpleNamespace

from label_ranker.ordering.back_off import BackOff


def after_writes(*seconds, strength=1):
    back_off = BackOff(strength)
    for each in seconds:
        back_off.note_write(each)
    return back_off


def test_a_label_studio_that_is_only_far_away_gets_no_rests():
    assert not after_writes().is_backing_off
    assert not after_writes(*[0.3, 0.45] * 30).is_backing_off


def test_rests_grow_as_writes_queue_and_end_when_they_do():
    calm = [0.04] * 30
    rests = [after_writes(*calm, *[busy] * 20).rest_after(0.1) for busy in (0.06, 0.13, 0.4)]

    assert 0 == rests[0] < rests[1] < rests[2]
    assert after_writes(*calm, *[0.4] * 20).rest_after(600) <= 5
    assert not after_writes(*calm, *[0.4] * 20, *calm).is_backing_off
    assert not after_writes(*calm, *[0.4] * 20, strength=0).is_backing_off


def test_backing_off_ends_when_the_busy_writes_are_long_past(monkeypatch):
    back_off = after_writes(*[0.04] * 30, *[0.4] * 20)
    assert back_off.is_backing_off
    later = time.monotonic() + 600
    monkeypatch.setattr(
        "label_ranker.ordering.back_off.time", SimpleNamespace(monotonic=lambda: later)
    )
    assert not back_off.is_backing_off

from datetime import datetime

import pytest

from label_ranker.base.settings import load_settings
from label_ranker.errors import Problem, WrongOptions
from label_ranker.label_studio.order_settings import RANKED_SETTINGS
from label_ranker.options.checks import parse_options, unused_options
from label_ranker.options.extra_params import BadExtraParams, ExtraParams, read_extra_params
from label_ranker.options.table import Options
from label_ranker.options.values import retrain_is_due


def at(day, hour):
    return datetime(2027, 1, day, hour)


@pytest.mark.parametrize(
    ("policy", "new_labels", "last", "now", "expected"),
    [
        ("every:10", 9, at(1, 0), at(9, 0), False),
        ("every:10", 10, at(1, 0), at(1, 0), True),
        ("daily:02:00", 0, at(1, 12), at(2, 1), False),
        ("daily:02:00", 0, at(1, 12), at(2, 2), True),
        ("daily:02:00", 0, at(2, 2), at(2, 23), False),
        ("daily:23:00", 0, at(1, 12), at(2, 9), True),
        ("manual", 999, at(1, 0), at(9, 0), False),
        ("live", 999, at(1, 0), at(9, 0), False),
    ],
)
def test_when_a_deep_retrain_is_due(policy, new_labels, last, now, expected):
    assert (
        retrain_is_due(Options(retrain=policy).retrain, new_labels=new_labels, last=last, now=now)
        is expected
    )


@pytest.mark.parametrize("policy", ["every:0", "every", "daily:24:00", "daily:9", "nightly", ""])
def test_a_bad_policy_is_quoted_with_the_valid_forms(policy):
    with pytest.raises(Problem, match=f"'{policy}' should be live, every:N, daily:HH:MM or manual"):
        parse_options({"retrain": policy})


def test_every_wrong_option_is_quoted_as_typed():
    typed = {"target": "150", "random_share": "60", "depth": "0", "alpha": "150", "score": "x"}
    with pytest.raises(WrongOptions) as raised:
        parse_options(typed | {"votes": "3", "strategy": "brinker"})

    faults = raised.value.faults
    assert faults.keys() == typed.keys()
    assert all(f"'{value}'" in faults[name] for name, value in typed.items())
    assert "target = '150' should be less than 100%." in str(raised.value)


@pytest.mark.parametrize("typed", ["99.9", "99.9%", "0.999", "99,9"])
def test_a_share_comes_back_as_it_was_meant(typed):
    options = parse_options({"target": typed})
    assert (options.target, options.as_text("target")) == (0.999, "99.9%")
    assert "target 99.9%" in options.summary


def test_the_method_is_checked_by_the_names_that_python_takes():
    typed = {"strategy": "brinker", "alpha": "0.25", "cold_start": "random", "score": "auto"}
    assert parse_options(typed).rank_arguments == {
        "strategy": "brinker",
        "alpha": 0.25,
        "cold_start": "random",
    }
    with pytest.raises(Problem, match=r"Unknown similarity 'jaccard'; choose one of 'chebyshev'"):
        parse_options({"similarity": "jaccard"})


@pytest.mark.parametrize(
    ("method", "unused"),
    [
        ({"alpha": 0.3, "similarity": "manhattan", "score": "entropy"}, ["similarity", "alpha"]),
        ({"similarity": "manhattan", "score": "information-density"}, []),
        ({"similarity": "manhattan", "cold_start": "central"}, []),
        ({"strategy": "ranked-batch", "alpha": 0.3, "similarity": "manhattan"}, []),
        ({"strategy": "brinker", "estimator": "knn"}, ["estimator"]),
    ],
)
def test_an_option_that_has_no_effect_is_pointed_out(method, unused):
    assert [note.split()[1] for note in unused_options(Options(**method))] == unused


def test_what_label_studio_keeps_for_us_reads_back():
    kept = ExtraParams(Options(retrain="daily:3:30", depth=5), RANKED_SETTINGS)
    assert read_extra_params(kept.dump()) == kept
    earlier = {"depth": 5, "retrain": "live"}
    assert read_extra_params('{"retrain": "manual"}').options_over(earlier) == earlier | {
        "retrain": "manual"
    }
    assert read_extra_params(None) == read_extra_params(" ") == ExtraParams(Options(), None)


@pytest.mark.parametrize("typed", ["retrain=live", "5", '{"retrian": "live"}', '{"depth": -1}'])
def test_mistyped_extra_params_are_refused(typed):
    with pytest.raises(BadExtraParams):
        read_extra_params(typed)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LABEL_STUDIO_API_KEY", "Bearer hunter2"),
        ("LABEL_STUDIO_API_KEY", "hunter2\nmore"),
        ("LABEL_STUDIO_URL", "http://me:hunter2@localhost"),
        ("LABEL_STUDIO_URL", "hunter2:8080"),
        ("LABEL_RANKER_RESERVE", "hunter2"),
    ],
)
def test_a_bad_setting_is_named_and_never_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Problem, match=name) as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


def test_pasted_settings_are_trimmed(monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_URL", " http://localhost:8080/studio/\r")
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "abc\r\n")
    settings = load_settings()
    assert settings.label_studio_url == "http://localhost:8080/studio"
    assert settings.label_studio_api_key.get_secret_value() == "abc"

"""What every entry in the table of options gets, with no further code."""

import pytest
from click.testing import CliRunner

from label_ranker import Learner
from label_ranker.cli import main
from label_ranker.errors import WrongOptions
from label_ranker.options.checks import parse_options
from label_ranker.options.extra_params import ExtraParams, read_extra_params
from label_ranker.options.table import OPTIONS, Options, Scope, Stale
from label_ranker.web.admin.options_page import edited_options, form_fields
from tests.support.method_names import NAMES
from tests.support.stored import CONFIG

# Each option gets the first of these that it accepts, other than its default.
TYPED = [
    "3",
    "0.25",
    "yes",
    "manual",
    "tfidf",
    "truth",
    "q",
    "random",
    "knn",
    "entropy",
    "manhattan",
]

every_option = pytest.mark.parametrize("name", OPTIONS)


def changed(name):
    for typed in TYPED:
        try:
            options = parse_options({name: typed})
        except WrongOptions:
            continue
        if options != Options():
            return typed, options
    pytest.fail(f"Add a valid value of {name} to TYPED.")


def flags_of(command):
    return {parameter.name for parameter in main.get_command(None, command).params}


@every_option
def test_a_change_is_kept_shown_and_makes_stale_what_its_entry_says(name):
    _, options = changed(name)

    assert read_extra_params(ExtraParams(options, None).dump()).options == options
    assert parse_options({name: options.as_text(name)}) == options
    assert options.stale_since(Options()) == OPTIONS[name].stale
    named = options.model_copy(update={"votes": "adaptive"}) if name == "most_votes" else options
    assert f"{name} {options.as_text(name)}" in named.summary


@every_option
def test_the_form_has_it_and_an_emptied_field_restores_its_default(name):
    typed, options = changed(name)
    (field,) = (each for each in form_fields(options, {}, {}) if each.name == name)

    assert (field.value, field.help) == (options.as_text(name), OPTIONS[name].help)
    assert OPTIONS[name].help.endswith(".")
    assert parse_options(edited_options({name: typed})) == options
    assert parse_options(edited_options({name: " "})) == Options()


@every_option
def test_connect_hands_its_flag_on(name, monkeypatch):
    (typed, options), given = changed(name), {}
    monkeypatch.setattr(
        "label_ranker.cli.connect.connect_project",
        lambda _s, _id, chosen, *_, **__: given.update(chosen),
    )
    value = [] if isinstance(getattr(options, name), bool) else [typed]

    result = CliRunner().invoke(main, ["connect", "7", f"--{name.replace('_', '-')}", *value])

    assert result.exit_code == 0, result.output
    assert given == {name: getattr(options, name)}


@every_option
def test_it_is_taken_wherever_its_scope_says(name):
    scope, (_, options) = OPTIONS[name].scope, changed(name)

    assert (name in options.rank_arguments) == (scope == Scope.RANKING)
    assert scope not in (Scope.FILES, Scope.RANKING) or name in flags_of("rank")
    if scope == Scope.PROJECT:
        with pytest.raises(WrongOptions, match=name):
            Learner([], CONFIG, **{name: getattr(options, name)})
    else:
        assert OPTIONS[name].stale > Stale.NOTHING
        given = {name: "q" if name == "control" else getattr(options, name)}
        assert Learner([], CONFIG, **given).options == Options(**given)


@pytest.mark.parametrize("name", NAMES)
def test_the_help_of_a_ranking_option_lists_its_names(name):
    """They are spelt out, as looking them up would load scikit-learn for every `--help`."""
    listed = OPTIONS[name].help.partition(": ")[2].removesuffix(".").partition(", or ")[0]
    assert set(listed.split(", ")) - {"auto"} == set(NAMES[name]) - {"auto"}

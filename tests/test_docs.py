"""The manual agrees with itself and with the code."""

import re
from pathlib import Path

import click
import pytest

from label_ranker.base.settings import PREFIX, Settings
from label_ranker.cli import main
from label_ranker.options.table import OPTIONS, Options, Scope, Stale
from tests.support.saving import saved_and_loaded

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
INDEX = DOCS / "README.md"
PAGES = sorted(DOCS.rglob("*.md"))
COMMANDS_PAGE = DOCS / "reference" / "commands.md"
OPTIONS_PAGE = DOCS / "reference" / "options.md"

PLACES = {
    Scope.PROJECT: "a project",
    Scope.LEARNER: "a project, `Learner`",
    Scope.FILES: "a project, `Learner`, files",
    Scope.RANKING: "a project, `Learner`, files, `ranked_batch`",
}
REDONE = {
    Stale.NOTHING: "nothing",
    Stale.ORDER: "the order",
    Stale.FEATURES: "the features",
    Stale.TASKS: "the tasks",
}


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", read(page), flags=re.M | re.S)


def links(page):
    """Each relative link of a page, as the file that it names and its anchor."""
    without_code = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r"\]\(([^)]+)\)", without_code):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def rows(page):
    """The cells of every table row of a page."""
    return [line[2:-2].split(" | ") for line in prose(page).splitlines() if line.startswith("| ")]


def python_examples(page):
    return re.findall(r"^```python\n(.*?)^```", read(page), flags=re.M | re.S)


def flag_of(option):
    return f"--{option.replace('_', '-')}"


@pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *PAGES],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_is_in_the_index():
    assert set(PAGES) - {file for file, _ in links(INDEX)} == {INDEX}


def test_every_option_has_one_row_that_agrees_with_the_table():
    def default(name):
        value = getattr(Options(), name)
        if isinstance(value, bool):
            return "on" if value else "off"
        return "none" if value in (None, "") else f"`{value}`"

    written = [
        (cells[0], cells[1], *cells[3:])
        for cells in rows(OPTIONS_PAGE)
        if cells[0].startswith("`--")
    ]
    wanted = [
        (f"`{flag_of(name)}`", default(name), PLACES[entry.scope], REDONE[entry.stale])
        for name, entry in OPTIONS.items()
    ]
    missing = [row for row in wanted if row not in written]
    assert not missing, f"Add these rows to {OPTIONS_PAGE.relative_to(ROOT)}: {missing}"
    assert sorted(written) == sorted(wanted)


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_is_in_the_reference_with_its_flags(name):
    assert any(re.match(rf"`{name}[ `]", cells[0]) for cells in rows(COMMANDS_PAGE))

    command = main.get_command(click.Context(main), name)
    flags = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
    written = {*re.findall(r"--[a-z-]+", read(COMMANDS_PAGE)), *map(flag_of, OPTIONS)}
    assert flags - written == set()


def test_the_reference_lists_exactly_the_settings():
    variables = {
        field.validation_alias or PREFIX + name.upper()
        for name, field in Settings.model_fields.items()
    }
    first_cells = " ".join(cells[0] for cells in rows(COMMANDS_PAGE))
    assert set(re.findall(r"LABEL_\w+", first_cells)) == variables


def test_the_readmes_example_runs():
    (example,) = python_examples(ROOT / "README.md")
    names = {}
    exec(example, names)
    assert names["label"] == "food"


def test_the_python_guides_examples_run_one_after_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in python_examples(DOCS / "guides" / "python.md"):
        if "load_model" in example:  # A reader gets this file from `label-ranker model`.
            saved_and_loaded(names["learner"], names["config"], tmp_path / "model.npz")
        exec(example, names)
    assert names["label"] == "shipping"

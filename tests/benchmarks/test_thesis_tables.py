import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.thesis import trial
from benchmarks.thesis.__main__ import SETS, main
from benchmarks.thesis.layouts import Choice
from benchmarks.thesis.printing import PUBLISHED
from benchmarks.thesis.tables import TABLES
from benchmarks.thesis.trial import Run, Trial


def made_up(rows, seed=0):
    y = np.arange(rows) % 2
    return np.eye(3)[y] + 2 * np.random.default_rng(seed).random((rows, 3)), y


@pytest.mark.slow
def test_every_table_runs_and_stands_beside_the_published_one(tmp_path):
    (tmp_path / "uci").mkdir()
    for seed, name in enumerate(SETS):
        X, y = made_up(16, seed)
        pd.DataFrame(X).assign(label=y).to_csv(tmp_path / "uci" / f"{name}.csv", index=False)

    result = CliRunner().invoke(main, [str(tmp_path), "--splits", "2", "--workers", "1"])

    tables = dict(re.findall(r"Table (\S+)\. (.*?)(?=\n\nTable |\Z)", result.stdout, re.DOTALL))
    assert set(tables) == {f"4.{number}" for number in range(2, 17)} | {"4.14-speed"}
    for number, table in tables.items():
        assert table.count("| ours") >= len(SETS)
        assert table.count("| published") == len(PUBLISHED.get(number, {}))
        assert "nan" not in table
    assert "79.56 → 80.26 ▲" in tables["4.11"]


def test_missing_data_is_named(tmp_path):
    assert "ecoli.csv" in CliRunner().invoke(main, [str(tmp_path)]).stderr


def test_tables_share_their_rankings(monkeypatch):
    batches, replay = [], trial.replay
    monkeypatch.setattr(
        trial, "replay", lambda *a, **k: batches.append(k["batch"]) or replay(*a, **k)
    )
    split = Trial(*made_up(16), split=0)
    for number in ("4.11", "4.15", "4.16"):
        TABLES[number].measure(split)
    assert batches == [None, None, 5, 5]


def test_only_the_cosine_depends_on_a_columns_unit():
    X, y = made_up(40)
    plain, stretched = Trial(X, y, split=0), Trial(X * [1, 1, 1024], y, split=0)
    run = Run(batch=5, similarity="euclidean")
    assert plain.areas(run) == pytest.approx(stretched.areas(run))
    assert plain.ap_snr("cosine") != pytest.approx(stretched.ap_snr("cosine"))


def test_marks_follow_the_paired_differences():
    luck, noise = 10 * np.arange(6.0), np.array([1, -1, 1, -1, 1, -0.9])
    areas = np.array([[luck, luck + gain + noise] for gain in (5, -5, 0, 0)]).transpose(2, 0, 1)
    cells = TABLES["4.11"].cells({"iris": areas})["iris"]
    assert [cell[-1] for cell in cells[1::2]] == ["▲", "▼", "●", "●"]

    scores = {"iris": np.column_stack([luck, luck + noise, luck + 5 + noise])}
    for sign, marks in ((1, ["", "", "▲"]), (-1, ["●", "●", ""])):
        cells = Choice("", "abc", float, digits=0, sign=sign).cells(scores)["iris"]
        assert [cell.lstrip("0123456789 ±") for cell in cells] == marks

import re
import sqlite3
import sys
from contextlib import closing, nullcontext
from unittest.mock import Mock

import pytest

from label_ranker.label_studio.session import DatabaseLocked, Session
from label_ranker.label_studio.sqlite_turns import Turns
from tests.support.demo import check_demo


def test_the_demo_runs_with_simulated_annotators_and_stops_cleanly(tmp_path):
    command = [sys.executable, "-m", "label_ranker", "demo", "--annotators", "3"]
    check_demo(command, tmp_path, check_the_signs_of_sqlite)


def check_the_signs_of_sqlite(environment):
    """Only the demo's Label Studio runs on SQLite. What we do on each sign has unit tests."""
    variables = dict(re.findall(r"export (\w+)=(\S+)", environment.read_text()))
    turns = Turns(lambda: nullcontext())
    turns.stand_back = Mock(return_value=True)
    session = Session(variables["LABEL_STUDIO_URL"], variables["LABEL_STUDIO_API_KEY"], turns)
    assert session.is_on_sqlite

    path = environment.parents[1] / "label-studio" / "label_studio.sqlite3"
    with closing(sqlite3.connect(path, timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        with pytest.raises(DatabaseLocked):
            session.request("POST", "/api/projects/", json={"title": "Locked out"})
    turns.stand_back.assert_called_once_with(was_locked=True)

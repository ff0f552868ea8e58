"""What `connect`, `status` and `doctor` say of projects that we cannot help."""

import random

from tests.support.examples import texts
from tests.support.live import run_cli
from tests.support.results import region

CHOICES = '<Choices name="c" toName="a"><Choice value="left"/><Choice value="right"/></Choices>'
ONE_TEXT = f'<View><Text name="a" value="$a"/>{CHOICES}</View>'
TWO_TEXTS = f'<View><Text name="a" value="$a"/><Text name="b" value="$b"/>{CHOICES}</View>'


def test_connect_says_that_a_choice_between_two_texts_is_not_learnt(project_with):
    pick, tasks = random.Random(0), []
    for number, text in enumerate(texts(140).items):
        side, better = pick.choice(["left", "right"]), f"{text}, because of the evidence"
        data = {"a": better, "b": text} if side == "left" else {"a": text, "b": better}
        given = [{"result": [region("c", "a", choices=[side])]}]
        tasks.append({"data": data, "annotations": given * (number < 120)})

    printed = project_with(TWO_TEXTS, tasks).connect("--text-features", "tfidf")

    assert "Note: So far the model for 'c' does no better than chance" in printed
    assert "cannot learn to choose between them" in printed


def test_connect_says_that_cut_texts_look_alike(project_with):
    tasks = [{"data": {"a": "Be polite. " * 1_000 + text}} for text in texts(6).items]
    printed = project_with(ONE_TEXT, tasks).connect("--text-features", "tfidf")
    assert "Note: 6 of 6 tasks cannot be told apart by 'a'" in printed


def test_a_project_is_not_called_served_or_live_until_it_has_readable_tasks(project_with):
    project = project_with(ONE_TEXT, [])

    def doctor(succeeds):
        return run_cli(project.backend.variables, "doctor", succeeds=succeeds)

    project.connect("--text-features", "tfidf")
    assert f"FAIL  Project {project.id}: its settings serve our order" in doctor(False)
    assert "once there are open tasks" in doctor(False)

    project.admin.import_tasks(project.id, [{"data": {"a": " "}}] * 3)
    printed = project.connect()
    assert "Live" not in printed
    assert project.status()["state"] == "unreadable"
    assert "cannot be read" in doctor(False)

    project.admin.import_tasks(project.id, [{"data": {"a": text}} for text in texts(3).items])
    project.settle()
    assert project.status()["state"] == "live"
    doctor(True)

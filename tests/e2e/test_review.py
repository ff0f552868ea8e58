"""A lead settles disputes, in the review list and in Label Studio's own screen, in Chromium."""

import pytest
import requests
from playwright.sync_api import expect

from label_ranker.demo.data import choice
from tests.support.browser import admin_page, logged_in_page
from tests.support.examples import images
from tests.support.forms import config_of
from tests.support.results import annotate, region

MARKUP = "<img src=x onerror=alert(1)>"


def voted(text, people, *results):
    given = zip(results, people, strict=False)
    annotations = [{"result": result, "completed_by": person.id} for result, person in given]
    return {"data": {"text": text}, "annotations": annotations}


def picks(question, *labels):
    return [region(question, choices=list(labels))]


def annotations_of(project):
    return {task.id: task.annotations for task in project.tasks()}


def test_the_review_list_reaches_every_dispute_and_a_key_settles_or_undoes(
    project_with, people, tmp_path
):
    votes = [picks("topic", label) for label in ("food", "food", "sport")]
    tasks = [voted(f"note {n} {MARKUP}", people, *votes) for n in range(12)]
    project = project_with(config_of(["topic"]), [*tasks, voted("calm", people, *votes[:2])])
    *disputed, _ = project.truth
    project.connect("--text-features", "tfidf")
    before, path = annotations_of(project), tmp_path / "labels.json"

    with admin_page(project.backend) as page:

        def listed():
            return [int(item.get_attribute("data-task")) for item in page.locator(".item").all()]

        def press(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(f"/admin/projects/{project.id}")
        with page.expect_navigation():
            page.get_by_role("link", name="Review").click()
        first_page = listed()
        expect(page.locator(".item .texts").first).to_contain_text(MARKUP)
        page.keyboard.press("j")
        press("2")
        assert listed()[:2] == [first_page[0], first_page[2]]
        row = project.exported(path)[first_page[1]]
        assert [row[name] for name in ("label", "confidence", "source", "votes")] == [
            "sport",
            1,
            "review",
            3,
        ]
        press("u")
        assert annotations_of(project) == before
        project.settle()

        page.reload()
        with page.expect_navigation():
            page.get_by_role("link", name="Next").click()
        assert sorted(first_page + listed()) == disputed
        last = listed()[-1]
        page.get_by_text("Another answer").last.click()
        with page.expect_navigation():
            page.get_by_role("button", name="travel").last.click()
        with page.expect_navigation():
            page.get_by_role("link", name="Settled here: 1").click()
        assert listed() == [last]

    project.settle()
    crowd = project.status()["crowd"]
    assert {task["task_id"] for task in crowd["disputed"]} == set(disputed) - {last}
    lead = next(person for person in crowd["annotators"] if person["id"] == project.admin.id)
    assert (lead["votes"], lead["settled"], lead["accuracy"]) == (0, 1, None)
    assert all(old in annotations_of(project)[last] for old in before[last])
    project.cli("disconnect", "--yes")
    row = project.exported(path)[last]
    assert (row["label"], row["source"]) == ("travel", "review"), "Label Studio keeps it"


@pytest.mark.long
def test_each_kind_of_question_is_shown_and_settled_on_its_own(project_with, people, tmp_path):
    def answer(subtopic, tags, stars, end):
        return [
            *picks("topic", "food"),
            *picks("food", subtopic),
            *picks("tags", *tags),
            region("stars", rating=stars),
            region("names", labels=["place"], start=12_000, end=12_000 + end),
        ]

    questions, text = ["topic", "food", "tags", "stars", "names"], "long " * 2_400 + "Oslo fjord"
    answers = answer("sweet", ["long"], 2, 4), answer("drink", ["polite"], 4, 10)
    project = project_with(config_of(questions), [voted(text, people, *answers)])
    [task_id] = project.truth
    project.connect("--text-features", "tfidf")
    login, path = project.backend.service.credentials.admin, tmp_path / "labels.json"

    def settle(question, label):
        url = f"{project.backend.program.url}/api/projects/{project.id}/tasks/{task_id}/settle"
        body = {"question": question, "label": label}
        return requests.post(url, json=body, auth=(login.user, login.password), timeout=60)

    with admin_page(project.backend) as page:
        page.goto(f"/admin/projects/{project.id}/review")
        with page.expect_navigation():
            page.get_by_role("button", name="Oslo fjord place").last.click()
        tags = page.locator(".item", has_text=f"{task_id}: tags")
        tags.get_by_text("Another answer").click()
        for box in tags.get_by_role("checkbox").all():
            box.uncheck()
        with page.expect_navigation():
            tags.get_by_role("button", name="Settle").click()
    assert [settle("food", label).status_code for label in ("sweet", "savoury")] == [204, 204]
    for question, label in [("food", "team"), ("stars", 9), ("tags", "long"), ("names", [{}])]:
        assert "no answer that the form allows" in settle(question, label).json()["error"]

    row = project.exported(path)[task_id]
    assert row["source"] == dict.fromkeys(questions, "review") | {
        "topic": "votes",
        "stars": "votes",
    }
    assert (row["label"]["food"], row["label"]["tags"]) == ("savoury", [])
    assert [span["text"] for span in row["label"]["names"]] == ["Oslo fjord"]
    assert len(annotations_of(project)[task_id]) == 2 + 3

    project.connect("--control", "food")
    annotate(people[2], task_id, picks("topic", "money"))
    assert settle("food", None).status_code == 204
    assert project.exported(path)[task_id]["label"] is None
    project.connect("--control", "")

    settle("topic", "money")
    labels = project.exported(path)[task_id]["label"]
    assert (labels["topic"], labels["food"]) == ("money", None)


def test_a_reviewers_answer_in_label_studio_settles_a_task(new_project, people, tmp_path):
    project = new_project(images(12))
    lead, (updated, added, untouched, fresh) = people[4], list(project.truth)[:4]
    classes = sorted(set(project.truth.values()))
    for task_id in (updated, added, untouched):
        for person, label in zip(people, classes[:2], strict=False):
            annotate(person, task_id, choice(label))
    assert "has no account" in project.cli("connect", "--reviewers", "a@b.org", succeeds=False)
    project.connect("--reviewers", lead.email.upper(), "--votes", "3")

    with logged_in_page(lead) as page:
        page.goto(f"/projects/{project.id}/data")
        page.locator('.lsf-table-row img[src^="data:image/png"]').first.click()
        update = page.get_by_test_id("bottombar-update-button")
        update.wait_for()
        page.locator(f".lsf-choice input[name='{classes[2]}']").check()
        with page.expect_response(
            lambda sent: "/api/annotations/" in sent.url and sent.request.method == "PATCH"
        ):
            update.click()
    for task_id in (added, fresh):
        annotate(lead, task_id, choice(classes[3]))
    project.settle()

    rows, status = project.exported(tmp_path / "labels.json"), project.status()
    assert [(rows[i]["label"], rows[i]["source"]) for i in (updated, added, fresh)] == [
        (classes[2], "review"),
        (classes[3], "review"),
        (classes[3], "review"),
    ]
    assert rows[updated]["answers"][-1]["annotator"] == lead.email
    assert [task["task_id"] for task in status["crowd"]["disputed"]] == [untouched]
    assert fresh not in project.queue(), "it needs no more votes"
    with admin_page(project.backend) as page:
        page.goto(f"/admin/projects/{project.id}/review")
        page.locator(".item img").wait_for()
        assert page.locator(".item img").evaluate(
            "image => image.decode().then(() => image.naturalWidth)"
        )
    assert f"export --reviewers {lead.email}`" in project.cli("disconnect", "--yes")

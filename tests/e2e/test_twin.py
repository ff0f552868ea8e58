"""The same things are done in a connected project and in a twin that never was."""

import json
import time

import requests

from label_ranker.label_studio.payloads import VERSION
from label_ranker.projects.parking import find_lost_leftovers, parking_ids
from tests.support.browser import logged_in_page, submit, task_served_by
from tests.support.live import eventually
from tests.support.servers import run_sql

CONFIG = """<View><Text name="t" value="$text"/>
<Choices name="topic" toName="t" showInline="true">
  <Choice value="sport"/><Choice value="food"/><Choice value="Other" alias="o" selected="true"/>
</Choices>
<Choices name="tags" toName="t" value="$tags" choice="multiple" showInline="true"/>
<Taxonomy name="where" toName="t">
  <Choice value="World"><Choice value="Asia" selected="true"/></Choice>
</Taxonomy>
<Rating name="stars" toName="t" defaultValue="3"/>
<Number name="count" toName="t" defaultValue="4"/>
<TextArea name="note" toName="t" value="no remarks"/></View>"""
DEFAULTS = {"topic": ["o"], "tags": ["new"], "where": [["World", "Asia"]]}


def task(text, *predictions):
    tags = [{"value": "old"}, {"value": "new", "selected": True}]
    return {"data": {"text": text, "tags": tags}, "predictions": list(predictions)}


def prediction(topic, version, **fields):
    region = {"from_name": "topic", "to_name": "t", "type": "choices"}
    return {"result": [region | {"value": {"choices": [topic]}}], "model_version": version} | fields


def looks(page):
    """What the open form shows."""
    ticked = page.locator(".lsf-choice input:checked")
    return {
        # Each of these forms has a tick, but none while the editor draws it a second time.
        "ticked": eventually(lambda: ticked.evaluate_all("e => e.map(i => i.name)"), 30),
        "count": page.locator("input[name=count]").input_value(),
        "note": page.locator("[name=note]").input_value(),
        "stars": page.locator(".ant-rate-star-full").count(),
    }


def chosen(response):
    """The options in a submitted form."""
    assert response.status == 201
    regions = response.request.post_data_json["result"]
    return {r["from_name"]: r["value"][r["type"]] for r in regions if r["from_name"] in DEFAULTS}


def wait_for_form(page, text):
    page.locator(".lsf-htx-richtext", has_text=text).wait_for()
    page.get_by_role("button", name="submit").first.wait_for()


def open_from_table(page, text):
    page.locator(".lsf-table-row", has_text=text).first.click()
    wait_for_form(page, text)


def label_everything(page, project, from_table):
    """Submit each form as it opens: some from the task table, and the rest by Label All Tasks."""
    forms, open_tasks = {}, sum(not each.is_labeled for each in project.tasks())
    for text in from_table:
        # Anew, as the editor is still reloading the task that was just submitted.
        page.goto(f"/projects/{project.id}/data")
        open_from_table(page, text)
        forms[text] = looks(page), chosen(submit(page))
        page.get_by_role("button", name="submit").filter(has_text="Update").wait_for()
    page.goto(f"/projects/{project.id}/data")
    served = task_served_by(page, page.get_by_role("button", name="Label All Tasks").click)
    while len(forms) < open_tasks:
        text = served["data"]["text"]
        wait_for_form(page, text)
        served = task_served_by(
            page, lambda text=text: forms.update({text: (looks(page), chosen(submit(page)))})
        )
    return forms


def test_forms_open_as_in_the_twin(project_with, people):
    both = ours, twin = project_with(CONFIG, []), project_with(CONFIG, [])
    ours.connect()

    with logged_in_page(people[0]) as page:
        # Predictions that come after their tasks fill only the forms of the task table.
        ids = [p.admin.import_tasks(p.id, [task(f"item {c}") for c in "ABC"]) for p in both]
        ours.settle()
        for project, (a, _, c) in zip(both, ids, strict=True):
            later = [("sport", a), ("food", a), ("food", c)]
            rows = [prediction(topic, "later", task=task_id) for topic, task_id in later]
            project.admin.call("POST", f"/api/projects/{project.id}/import/predictions", json=rows)
        ours.audit()
        forms, expected = (label_everything(page, p, ["item A", "item B"]) for p in both)
        assert forms == expected
        assert [forms[f"item {c}"][1] for c in "ABC"] == [{"topic": ["food"]}, DEFAULTS, DEFAULTS]

        # Those that come with their tasks become the project's pre-labels.
        for project in both:
            new = [task("item D", prediction("sport", "with")), task("item E")]
            project.admin.import_tasks(project.id, new)
        ours.settle()
        forms, expected = (label_everything(page, project, []) for project in both)
        assert forms == expected
        assert [forms[f"item {c}"][1] for c in "DE"] == [{"topic": ["sport"]}, DEFAULTS]

    ours.settle()
    answers = sorted(ours.backend.service.store.tasks(ours.id).annotations())
    assert [answer.accepted for answer in answers] == [["topic"], [], [], ["topic"], []]
    assert "Only the predictions of 'with' fill forms" in ours.cli("status")
    ours.cli("disconnect", "--yes", "--purge")
    assert ours.settings() == twin.settings()


def test_prelabels_that_are_imported_into_an_empty_project_are_shown(project_with, people):
    both = ours, _ = project_with(CONFIG, []), project_with(CONFIG, [])
    ours.connect()

    heavy = task("item", prediction("food", "theirs"))
    heavy["data"] |= {"vector": [0.123456789] * 1_536}
    for project in both:
        project.admin.import_tasks(project.id, [heavy] * 100)
    ours.settle()

    shown, expected = (people[0].next_task(project.id)["predictions"] for project in both)
    assert [row["result"] for row in shown] == [row["result"] for row in expected] != []
    assert ours.status()["state"] == "live"


def age(project, database):
    """As if nothing had happened in the project for an hour."""
    ago = "updated_at = updated_at - interval '1 hour'"
    run_sql(database, f"UPDATE task SET {ago} WHERE project_id = {project.id}")


def test_the_export_can_be_imported_again_once_its_tasks_are_left_alone(
    project_with, people, database
):
    project = project_with(CONFIG, [task(f"item {number}") for number in range(6)])
    project.connect()
    *answered, drafted, copied, unanswered = project.truth
    rows, store = {row["task"]: row for row in project.our_rows()}, project.backend.service.store
    answer = {"result": prediction("food", "")["result"], "lead_time": 1}
    for task_id in (*answered, drafted):
        named = answer | {"parent_prediction": rows[task_id]["id"]}
        people[0].call("POST", f"/api/tasks/{task_id}/annotations/", json=named)
    people[1].call("POST", f"/api/tasks/{drafted}/drafts", json=answer)
    project.act("predictions_to_annotations", [copied], model_version=VERSION)

    def rows_after_their_wait(*, is_quiet):
        project.settle()
        store.slots(project.id).postpone_removals(list(rows), time.time())
        store.projects.change(project.id, changed_at=0 if is_quiet else time.time())
        project.audit()
        return {row["task"] for row in project.our_rows()}

    assert rows_after_their_wait(is_quiet=True) == set(rows), "they have only just changed"
    age(project, database)
    assert rows_after_their_wait(is_quiet=False) == set(rows), "someone may be editing them"
    assert rows_after_their_wait(is_quiet=True) == {drafted, copied, unanswered}
    assert project.status()["annotations"] == {"person": 4, "empty copy": 1}

    query = {"exportType": "JSON", "ids[]": answered}
    export = project.admin.call("GET", f"/api/projects/{project.id}/export", params=query)
    assert len(project_with(CONFIG, export).tasks()) == len(answered)

    last = next(each for each in project.tasks() if each.id == answered[0]).annotations[0]
    project.admin.call("DELETE", f"/api/annotations/{last.id}/")
    project.settle()
    assert answered[0] in project.queue()
    assert {row["task"]: row["result"] for row in project.our_rows()}[answered[0]] != []


def table_of(project):
    tasks = project.admin.call("GET", "/api/tasks", params={"project": project.id, "fields": "all"})
    return [
        (each["data"], each["total_predictions"], [row["result"] for row in each["predictions"]])
        for each in tasks["tasks"]
    ]


def test_a_disconnect_leaves_nothing_in_the_project_and_fails_no_open_form(
    project_with, people, database
):
    tasks = [task("item A"), task("item B"), task("item C", prediction("food", "theirs"))]
    ours, twin = project_with(CONFIG, tasks), project_with(CONFIG, tasks)
    service, login = ours.backend.service, ours.backend.service.credentials.admin
    ours.connect()

    with logged_in_page(people[0]) as page:
        page.goto(f"/projects/{ours.id}/data")
        open_from_table(page, "item A")

        assert "holds 3 of our predictions" in ours.cli("disconnect", "--yes")

        assert (table_of(ours), ours.settings()) == (table_of(twin), twin.settings())
        assert ours.backends() == ours.webhooks() == []
        saved = submit(page)
        assert chosen(saved) == DEFAULTS
        assert saved.request.post_data_json["parent_prediction"], "why they are not yet deleted"

    url = f"{ours.backend.program.url}/api/projects/{ours.id}"
    left = requests.get(url, auth=(login.user, login.password), timeout=30).json()
    assert left == json.loads(ours.cli("status", "--json"))
    assert (left["state"], left["predictions"]) == ("disconnected", 3)

    ours.connect()
    assert len(ours.queue()) == 2
    assert "holds 5 of our predictions" in ours.cli("disconnect", "--yes")
    service.store.leftovers.forget(ours.id)  # As when the data folder is lost.
    find_lost_leftovers(service.label_studio, service.store)
    assert service.store.leftovers.find(ours.id).due_at > time.time() + 2 * 86_400

    service.store.leftovers.save(ours.id, 5, due_at=0)
    eventually(lambda: service.store.leftovers.find(ours.id).due_at)
    with service.shared.lock(f"removal-{ours.id}"):
        assert parking_ids(service.label_studio, ours.id), "someone has just been labelling"
    age(ours, database)
    service.store.leftovers.save(ours.id, 5, due_at=0)
    eventually(lambda: service.store.leftovers.find(ours.id).predictions == 0)
    assert "is empty. It will be deleted once nobody is labelling" in ours.cli("status")
    assert parking_ids(service.label_studio, ours.id), "the twin has only just changed"
    age(twin, database)
    service.store.leftovers.save(ours.id, 0, due_at=0)
    eventually(lambda: service.store.leftovers.find(ours.id) is None)
    assert parking_ids(service.label_studio, ours.id) == []
    assert [len(each.annotations) for each in ours.tasks()] == [1, 0, 0]

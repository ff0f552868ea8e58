"""Pre-labels: another model's, and our own."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from label_ranker.demo.data import choice
from tests.support.browser import logged_in_page, submit, task_served_by
from tests.support.examples import table, texts


def theirs(task_id, label):
    return {"task": task_id, "model_version": "theirs", "result": choice(label), "score": 0.5}


def shown_by_task(project):
    return {row["task"]: row["result"] for row in project.our_rows()}


def test_stored_prelabels_go_on_showing_and_stay_fresh(new_project, people):
    project = new_project(table(30))
    ids, call = list(project.truth), project.admin.call
    bulk = f"/api/projects/{project.id}/import/predictions"
    call("POST", bulk, json=[theirs(i, "class 1") for i in ids[:28]])
    project.change(model_version="theirs")
    before = project.settings()

    assert "go on showing the pre-labels of 'theirs'" in project.connect()
    task = people[0].next_task(project.id)
    assert task["id"] == project.queue()[0]
    assert [row["result"] for row in task["predictions"]] == [shown_by_task(project)[task["id"]]]
    assert shown_by_task(project) == {i: choice("class 1") if i in ids[:28] else [] for i in ids}

    edited, deleted = [row["id"] for row in project.predictions()[:2]]
    call("PATCH", f"/api/predictions/{edited}/", json=theirs(ids[0], "class 2"))
    call("DELETE", f"/api/predictions/{deleted}/")
    call("POST", bulk, json=[theirs(ids[29], "class 3")])
    project.audit()

    shown = shown_by_task(project)
    assert [shown[i] for i in (ids[0], ids[1], ids[29])] == [
        choice("class 2"),
        [],
        choice("class 3"),
    ]
    assert "holds 30 of our predictions" in project.cli("disconnect", "--yes")
    assert project.settings() == before


@contextmanager
def other_backend():
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"status": "UP", "model_version": "1", "results": []}')

        do_GET = do_POST = answer

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_prelabels_on_demand_are_not_ended_without_consent(new_project):
    project = new_project(table(5))
    login = project.backend.service.credentials.backend
    with other_backend() as url:
        project.admin.call(
            "POST", "/api/ml/", json={"project": project.id, "title": "SAM", "url": url}
        )
        before = project.settings()

        assert "END the pre-labels that the backend 'SAM'" in project.cli(
            "connect", typed="\n", succeeds=False
        )
        ours = {"url": project.backend.program.url, "auth_method": "BASIC_AUTH", "title": "ours"}
        secret = {"basic_auth_user": login.user, "basic_auth_pass": login.password}
        project.admin.call("POST", "/api/ml/", json={"project": project.id, **ours, **secret})
        project.settle()
        assert "would end the pre-labels of 'SAM'" in project.cli("status")
        assert project.settings() == before

        project.connect()
        assert project.settings()["show_collab_predictions"] is False
        assert "The backend 'SAM' is not asked" in project.cli("status")
        project.cli("disconnect", "--yes")
        assert project.settings() == before


def test_our_prelabel_is_ticked_in_the_form_and_accepting_it_proves_nothing(
    new_project, people, tmp_path
):
    project = new_project(texts(30))
    project.change(show_collab_predictions=False)
    for task_id in list(project.truth)[:20]:
        people[4].submit(task_id, project.truth[task_id])
    project.connect("--prelabel", "--votes", "2")

    with logged_in_page(people[0]) as page:
        page.goto(f"/projects/{project.id}/data")
        first = task_served_by(page, page.get_by_role("button", name="Label All Tasks").click)
        [guess] = first["predictions"][0]["result"][0]["value"]["choices"]
        page.locator(f".lsf-choice input[name={guess}]:checked").wait_for()
        second = task_served_by(page, lambda: submit(page))
        page.get_by_text(second["data"]["item"]).wait_for()
        page.locator(".lsf-choice input:not(:checked)").first.click()
        submit(page)
    people[1].submit(first["id"], guess)
    project.settle()

    crowd = project.status()["crowd"]
    judged = {a["id"]: (a["votes"], a["accepted"], a["accuracy"]) for a in crowd["annotators"]}
    assert (judged[people[0].id], judged[people[1].id]) == ((2, 1, None), (1, 1, None))
    assert crowd["agreement"] is None
    project.cli("export", "--output", tmp_path / "labels.json")
    rows = {row["task_id"]: row for row in json.loads((tmp_path / "labels.json").read_text())}
    assert (rows[first["id"]]["votes"], rows[first["id"]]["confidence"]) == (2, 0.9)
    project.cli("disconnect", "--yes")
    assert project.settings()["show_collab_predictions"] is False

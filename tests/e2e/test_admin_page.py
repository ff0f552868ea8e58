"""The admin page in Chromium, and the same facts through the API and the CLI."""

import csv
import re
from functools import partial
from urllib.parse import urlsplit

import requests
from playwright.sync_api import expect

from label_ranker.projects.parking import parking_ids
from label_ranker.trained import load_model
from tests.support.browser import admin_page
from tests.support.examples import table, texts
from tests.support.live import eventually


def test_an_admin_runs_a_project_from_the_page_alone(new_project, people):
    project = new_project(texts(150))
    before = project.settings()

    with admin_page(project.backend) as page:
        hosts, errors = set(), []
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        page.on("console", lambda message: errors.append(message.text))
        page.goto("/")
        card = page.locator(f"#project-{project.id}")
        card.get_by_role("link", name="Connect").click()
        page.fill("#options [name=random_share]", "half")
        page.fill("#options [name=reviewers]", "nobody@example.com")
        page.get_by_text("More options").click()
        page.fill("#options [name=depth]", "0")
        page.get_by_role("button", name="Show what will change").click()
        expect(page.get_by_role("alert")).to_contain_text("random_share = 'half' should be a share")
        errors.clear()
        expect(page.locator("[aria-invalid]:visible")).to_have_count(3)
        page.fill("#options [name=reviewers]", "")
        page.fill("#options [name=depth]", "")
        page.fill("#options [name=random_share]", "30%")
        page.fill("#options [name=target]", "40%")
        page.get_by_role("button", name="Show what will change").click()
        expect(page.locator("main")).to_contain_text("change sampling from 'Sequential sampling'")
        assert project.settings() == before
        page.get_by_role("button", name="Connect").click()

        # From here on, the page is not loaded again: it refreshes itself.
        pause = page.get_by_role("button", name="Pause")
        pause.press("Shift")
        expect(page.locator("h1 .badge")).to_have_text("live")
        project.settle()
        for _ in range(65):
            project.label_next(people[0])
        project.settle()
        expect(page.locator("#advice")).to_have_text("Target met")
        expect(pause).to_be_focused()
        expect(page.locator("svg .band")).to_be_visible()
        tasks = page.locator("#next-tasks")
        expect(tasks.get_by_role("link")).to_have_text(list(map(str, project.queue()[:10])))
        expect(tasks).to_contain_text(
            re.compile(r"(Unsure between|Likely) “\w+” \(\d+%\).*Stands for", re.S)
        )
        drawn = sum(task["is_random"] for task in project.status()["next_tasks"])
        expect(tasks.get_by_text("Drawn at random")).to_have_count(drawn)
        link = tasks.get_by_role("link").first.get_attribute("href")
        assert link == f"{project.admin.url}/projects/{project.id}/data?task={project.queue()[0]}"
        assert 12 <= project.status()["learning"]["accuracy"]["tasks"] <= 20

        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        def download(name, file_name):
            with page.expect_download() as started:
                page.get_by_role("link", name=name, exact=True).click()
                expect(page.get_by_role("status")).to_contain_text(f"{name}: making the file")
            expect(page.get_by_role("status")).to_be_empty()
            assert started.value.suggested_filename == f"project-{project.id}-{file_name}"
            return started.value.path()

        with download("CSV", "labels.csv").open() as file:
            assert sum(row["source"] == "votes" for row in csv.DictReader(file)) == 65
        model = load_model(download("Model", "model.npz"))
        [guess] = model.predict([{"item": "garlic butter in the oven"}])
        assert guess["label"][0] == "food"

        page.get_by_role("button", name="Pause").click()
        expect(page.locator("h1 .badge")).to_have_text("paused")
        assert project.settings() == before
        page.get_by_role("link", name="Change options").click()
        page.fill("[name=target]", "99.9")
        page.press("[name=target]", "Enter")
        page.wait_for_url(re.compile("target=99.9"))
        page.go_back()
        expect(page.locator("[name=target]")).to_have_value("99.9")
        project.cli("connect", "--yes", "--keep-paused", "--most-votes", 4)  # Behind the form.
        page.get_by_role("button", name="Go ahead").click()
        expect(page.locator(".options")).to_contain_text(re.compile(r"votes\s*4.*99\.9%", re.S))
        expect(page.locator("h1 .badge")).to_have_text("paused")
        assert project.settings() == before

        page.get_by_role("link", name="Resume").click()
        page.fill("[name=votes]", "adaptive")
        page.get_by_role("button", name="Go ahead").click()
        expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
        expect(page.locator("main")).to_contain_text("for up to 4 votes")
        assert project.record().options.votes == "project"
        page.get_by_role("button", name="Go ahead").click()
        expect(page.locator("h1 .badge")).to_have_text("live")
        assert project.status()["options"]["target"] == 0.999
        page.get_by_role("button", name="Retrain now").click()
        expect(page.locator("#retrains")).to_contain_text(re.compile(r"an admin\s+65\s+in"))

        page.get_by_role("link", name="Disconnect").click()
        page.get_by_role("button", name="Disconnect").click()
        expect(card.locator(".badge")).to_have_text("not connected")

    assert (project.settings(), project.predictions()) == (before, [])
    assert (hosts, errors) == ({urlsplit(project.backend.program.url).netloc}, [])


def test_the_api_does_and_tells_the_same(new_project):
    project = new_project(table(20))
    login, base = project.backend.service.credentials.admin, project.backend.program.url

    def call(method, path, **arguments):
        response = requests.request(
            method, base + path, auth=(login.user, login.password), timeout=60, **arguments
        )
        response.raise_for_status()
        return response

    own = f"/api/projects/{project.id}"
    changes = call("POST", f"{own}/connect?preview").json()["changes"]
    assert all(change in project.cli("connect", typed="n\n", succeeds=False) for change in changes)
    assert project.backends() == []
    call("POST", f"{own}/connect", json={"retrain": "manual"})
    project.settle()

    assert call("GET", own).json() == project.status()
    assert project.status()["unseen_classes"] == sorted(set(project.truth.values()))
    assert f'label_ranker_order_live{{project="{project.id}"}} 1.0' in call("GET", "/metrics").text
    assert call("POST", f"{own}/pause").json()["state"] == "paused"
    project.settle()
    assert project.settings()["sampling"] == "Sequential sampling"
    call("POST", f"{own}/disconnect")
    eventually(lambda: project.record() is None)
    listed = {each["project_id"]: each for each in call("GET", "/api/projects").json()["projects"]}
    assert listed[project.id]["status"] is None


def test_rows_that_a_disconnect_left_are_purged_through_the_api(new_project):
    project = new_project(table(10))
    project.connect("--prelabel")
    assert "holds 10 of our predictions" in project.cli("disconnect", "--yes")

    login, service = project.backend.service.credentials.admin, project.backend.service
    call = partial(requests.request, auth=(login.user, login.password), timeout=30)
    base, own = project.backend.program.url, f"/projects/{project.id}"
    for page in ("/admin", f"/admin{own}"):
        # The list shows the projects that it last saw while it waits for Label Studio.
        eventually(lambda page=page: "holds 10 of our predictions" in call("GET", base + page).text)
        assert f"/admin{own}/disconnect?purge" in call("GET", base + page).text
    assert 'name="purge"' in call("GET", f"{base}/admin{own}/disconnect?purge").text
    assert call("POST", f"{base}/api{own}/disconnect?purge").status_code == 202

    eventually(lambda: service.store.leftovers.find(project.id) is None)
    assert parking_ids(service.label_studio, project.id) == []

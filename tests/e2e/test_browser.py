"""Label Studio's own pages, in Chromium."""

from label_ranker.label_studio.order_settings import RANKED_SETTINGS
from tests.support.browser import logged_in_page, submit, task_served_by
from tests.support.examples import texts
from tests.support.live import eventually


def test_label_all_tasks_serves_the_ranked_tasks_one_after_another(new_project, people):
    project = new_project(texts(40))
    project.connect("--retrain", "manual")
    order = project.queue()

    with logged_in_page(people[0]) as page:
        page.goto(f"/projects/{project.id}/data")
        task = task_served_by(page, page.get_by_role("button", name="Label All Tasks").click)
        assert task["id"] == order[0]
        page.get_by_text(task["data"]["item"]).wait_for()
        assert page.locator(".lsf-choice input:checked").count() == 0

        page.locator(f".lsf-choice input[name={project.truth[order[0]]}]").check()
        task = task_served_by(page, lambda: submit(page))
        assert task["id"] == order[1]
        page.get_by_text(task["data"]["item"]).wait_for()

    eventually(lambda: project.status()["classes"] == {project.truth[order[0]]: 1})


def test_the_settings_pages_connect_a_project_and_cannot_break_its_order(new_project):
    project = new_project(texts(10))
    login = project.backend.service.credentials.backend

    with logged_in_page(project.admin) as page:
        page.goto(f"/projects/{project.id}/settings/ml")
        page.get_by_role("button", name="Add machine learning model").click()
        page.get_by_text("No Authentication").click()
        page.get_by_text("Basic Authentication").click()
        page.get_by_role("option", name="No Authentication").wait_for(state="hidden")
        form = {
            "title": "label-ranker",
            "url": project.backend.program.url,
            "basic_auth_user": login.user,
            "basic_auth_pass": login.password,
        }
        fields = {page.locator(f"input[name={name}]"): value for name, value in form.items()}

        def fill_in():
            for field, value in fields.items():
                field.fill(value)
            return all(field.input_value() == value for field, value in fields.items())

        # Closing, the list hands the focus back, which can swallow what is being typed.
        eventually(fill_in)
        with page.expect_response(lambda response: response.request.method == "POST") as saved:
            page.get_by_text("Validate and Save").click()
        assert saved.value.ok, saved.value.text()
        eventually(lambda: project.settings() == RANKED_SETTINGS.model_dump())

        for settings_page in ("settings", "settings/annotation"):
            # Until the project has loaded, the form has no action.
            page.goto(f"/projects/{project.id}/{settings_page}", wait_until="networkidle")
            with page.expect_response(lambda response: response.request.method == "PATCH") as saved:
                page.get_by_role("button", name="Save").click()
            assert saved.value.ok
            eventually(lambda: project.settings() == RANKED_SETTINGS.model_dump(), 10)

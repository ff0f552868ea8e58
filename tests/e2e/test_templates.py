"""Every Community template connects, and serves our order."""

import pytest

from label_ranker.labelling.config import read_config
from label_ranker.labelling.data_kinds import IMAGE
from label_ranker.projects import connecting
from tests.support.examples import images, texts
from tests.support.live import LiveProject, eventually
from tests.support.templates import PAGE, community_templates, page

TASKS = 3
PARTS = 4  # So that the test processes can share the work.


def varied(sample, text):
    """The template's own sample, with each task's text in every string."""
    if isinstance(sample, dict):
        return {key: varied(value, text) for key, value in sample.items()}
    if isinstance(sample, list):
        return [varied(item, text) for item in sample]
    return text if isinstance(sample, str) else sample


def filled_project(admin, template, backend):
    fields = read_config(template["config"]).fields
    project = {"title": template["title"][:50], "label_config": template["config"]}
    project_id = admin.call("POST", "/api/projects/?include=id", json=project)["id"]
    sample = admin.call("POST", f"/api/projects/{project_id}/sample-task/", json=project)
    tasks = []
    for text, image in zip(texts(TASKS).items, images(TASKS).items, strict=True):
        # The samples name files on the internet, which a test must not fetch.
        data = varied(sample["sample_task"], text)
        data = data.get("data", data)
        for field in fields:
            if field.kind == IMAGE:
                data[field.name] = varied(data.get(field.name, ""), image)
            data.setdefault(field.name, text)
        tasks.append({"data": data})
    task_ids = admin.import_tasks(project_id, tasks)
    return LiveProject(project_id, dict.fromkeys(task_ids), admin, backend)


@pytest.mark.parametrize("part", range(PARTS))
def test_each_template_serves_our_order(label_studio, backend, people, part, size):
    service, projects = backend.service, []
    for template in community_templates()[part :: PARTS * size(3, full=1)]:
        project = filled_project(label_studio.admin, template, backend)
        plan = connecting.plan_connection(service.label_studio, service.store, project.id, {})
        connecting.connect(service, plan, backend.program.url)
        projects.append(project)

    for project in projects:
        eventually(lambda record=project.record: record().phase == "live" or record().error)
        project.settle(look_again=False)
        status = project.status()
        assert (status["ranked_tasks"], status["tasks_encoded"]) == (TASKS, TASKS), status
        order = [place.task_id for place in service.store.slots(project.id).served()]
        assert people[0].next_task(project.id)["id"] == order[0], status["title"]
        assert project.settings()["sampling"] == "Uncertainty sampling"


def test_the_table_of_templates_is_current():
    assert PAGE.read_text(encoding="utf-8") == page()

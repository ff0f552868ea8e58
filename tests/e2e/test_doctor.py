"""`doctor` names the fix for each fault, and changes nothing."""

import pytest

from label_ranker.base.ports import free_port
from label_ranker.demo.server import label_studio_process
from label_ranker.runtime.supervisor import stop_process
from tests.support.examples import table
from tests.support.live import run_cli


def fault(project, *options, **variables):
    printed = run_cli(project.backend.variables | variables, "doctor", *options, succeeds=False)
    assert project.backend.variables["LABEL_STUDIO_API_KEY"] not in printed
    return printed


def test_doctor_names_each_fix(new_project, start_backend, label_studio):
    project = new_project(table(10), start_backend())
    nowhere = f"http://127.0.0.1:{free_port()}"
    token = label_studio.token

    assert "FAIL" not in run_cli(project.backend.variables, "doctor")
    assert (project.backends(), project.webhooks()) == ([], [])
    for url in (nowhere, "localhost:8080", f"{label_studio.url}/projects/1", ""):
        assert "LABEL_STUDIO_URL" in fault(project, LABEL_STUDIO_URL=url)
    for wrong in (token[:-6] + "abcdef", "0123456789abcdef"):
        printed = fault(project, LABEL_STUDIO_API_KEY=wrong)
        assert "Personal Access Token" in printed
        assert wrong not in printed
    assert "cannot reach the backend" in fault(project, "--backend-url", nowhere)
    assert "--backend-url" in project.cli("connect", "-y", "--backend-url", nowhere, succeeds=False)

    project.connect()
    assert "FAIL" not in run_cli(project.backend.variables, "doctor")
    project.admin.call("DELETE", f"/api/webhooks/{project.webhooks()[0]['id']}/")
    project.change(sampling="Uniform sampling")
    printed = fault(project)
    assert "webhook is missing" in printed
    assert "sampling is 'Uniform sampling'" in printed
    assert f"label-ranker connect {project.id}" in printed
    project.connect()
    assert "FAIL" not in run_cli(project.backend.variables, "doctor")

    project.cli("pause")
    assert "Paused, because an admin asked" in fault(project)

    stop_process(project.backend.program.process)
    assert "label-ranker serve" in fault(project)
    assert "label-ranker serve" in project.cli("connect", "--yes", succeeds=False)


@pytest.fixture
def blocking_label_studio(request, label_studio, label_studio_folder, database):
    """A second server on the same database, with one of its two blocks on."""
    variables = database | {request.param: "true"}
    with label_studio_process(label_studio_folder, free_port(), variables) as url:
        yield url


@pytest.mark.parametrize("blocking_label_studio", ["ML_BLOCK_LOCAL_IP"], indirect=True)
@pytest.mark.long
def test_the_block_on_local_backends_is_named(blocking_label_studio, new_project, start_backend):
    project = new_project(table(10), start_backend(LABEL_STUDIO_URL=blocking_label_studio))

    assert "ML_BLOCK_LOCAL_IP=false" in fault(project)
    assert "ML_BLOCK_LOCAL_IP=false" in project.cli("connect", "--yes", succeeds=False)


@pytest.mark.parametrize("blocking_label_studio", ["SSRF_PROTECTION_ENABLED"], indirect=True)
@pytest.mark.long
def test_the_block_on_local_webhooks_is_named(blocking_label_studio, new_project, start_backend):
    project = new_project(table(10), start_backend(LABEL_STUDIO_URL=blocking_label_studio))

    printed = fault(project)
    assert "SSRF_PROTECTION_ENABLED=false" in printed
    assert "ML_BLOCK_LOCAL_IP" not in printed
    assert "SSRF_PROTECTION_ENABLED=false" in project.connect()
    assert len(project.queue()) == 10

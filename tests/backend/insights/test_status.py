"""A project's status, whatever the store knows of it so far."""

from label_ranker.insights.status import project_status


def test_a_project_whose_config_is_not_stored_yet_has_a_status(service, project):
    service.store.projects.change(7, label_config="")
    assert project_status(service.store, service.shared, 7).labelled_tasks == 0

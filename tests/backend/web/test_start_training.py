"""The Start Training button, among the requests that Label Studio sends for every submit."""

from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest

from label_ranker.runtime.service import Service
from label_ranker.web.start_training import TrainingRequests

NOW = datetime(2027, 1, 1, tzinfo=UTC)


@pytest.fixture
def requests(service):
    service.label_studio = Mock(now=lambda: NOW)
    last_annotation_was(service, seconds_ago=6)
    return TrainingRequests(service)


def last_annotation_was(service, seconds_ago):
    annotation = Mock(updated_at=NOW - timedelta(seconds=seconds_ago))
    service.label_studio.latest_tasks.return_value.tasks = [Mock(annotations=[annotation])]


def test_the_button_is_found_among_overlapping_submits(requests):
    tickets = [requests.add(7)]
    requests.note_annotation(7)
    button = requests.add(7)
    tickets += [button, requests.add(7), requests.add(7)]
    for project_id in (7, 7, 8):
        requests.note_annotation(project_id)

    assert [each for each in tickets if requests.was_the_button(7, each)] == [button]


def test_the_webhook_may_reach_another_web_server(requests, service):
    last_annotation_was(service, seconds_ago=60)
    ticket = requests.add(7)
    TrainingRequests(Service(service.settings)).note_annotation(7)
    assert not requests.was_the_button(7, ticket)


def test_without_webhooks_label_studio_is_asked_for_a_new_annotation(requests, service):
    assert not requests.was_the_button(7, requests.add(7))
    last_annotation_was(service, seconds_ago=60)
    assert requests.was_the_button(7, requests.add(7))

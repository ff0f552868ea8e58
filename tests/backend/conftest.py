import time

import pytest

from label_ranker.base.settings import Settings
from label_ranker.runtime.service import Service
from tests.support.fake_label_studio import FakeLabelStudio
from tests.support.headlines import Headlines
from tests.support.stored import CONFIG


@pytest.fixture
def service(scratch_data_folder):
    return Service(Settings())


@pytest.fixture
def project(service):
    """Project 7, as the store has it just after connecting."""
    service.store.projects.add(
        id=7,
        created_at="2027-01-01T00:00:00Z",
        connected_at=time.time(),
        title="Seven",
        label_config=CONFIG,
        chosen_options={"text_features": "tfidf"},
        original_settings={
            "sampling": "Sequential sampling",
            "model_version": "",
            "show_collab_predictions": True,
        },
        backend_id=1,
        backend_title="label-ranker",
        backend_url="http://127.0.0.1:9090",
    )
    return service.store.projects.get(7)


@pytest.fixture
def read(service, project):
    """What a lead reads about project 7 while the backend runs."""
    with service.shared.hosting("http://127.0.0.1:9090", has_worker=True):
        yield Headlines.of(service)


@pytest.fixture
def fake(service, project):
    """A Label Studio in memory that has project 7, in place of the service's client."""
    service.label_studio = FakeLabelStudio(project)
    return service.label_studio

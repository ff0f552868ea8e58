"""An admin's request for a deep retrain."""

from label_ranker.runtime.service import Service


def request_retrain(service: Service, project_id: int) -> int:
    """Start a deep retrain, and return its number."""
    number = service.store.retrain(project_id).request(by_admin=True)
    service.rounds.revive(project_id)
    return number

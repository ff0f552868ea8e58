"""Conditions on tasks, as the task table's API takes them."""

from datetime import UTC, datetime
from typing import Any

Filter = dict[str, Any]


def number(field: str, operator: str, value: int) -> Filter:
    """Pick the tasks whose numeric field compares so with a value."""
    return _filter(field, operator, "Number", value)


def is_finished(value: bool) -> Filter:
    """Pick the finished tasks, or the open ones."""
    return _filter("is_labeled", "equal", "Boolean", value)


def predicted_by(version: str) -> Filter:
    """Pick the tasks with a prediction whose model version holds this text."""
    return _filter("predictions_model_versions", "contains", "List", [version])


def from_upload(path: str) -> Filter:
    """Tasks that were imported from this uploaded file."""
    return _filter("file_upload", "equal", "String", path)


def updated_between(since: datetime | None, until: datetime | None) -> list[Filter]:
    """Pick the tasks updated after `since` and not after `until`. None leaves that end open."""
    # Any other spelling of a time gives a 500.
    spelling = "%Y-%m-%dT%H:%M:%S.%fZ"
    return [
        _filter("updated_at", operator, "Datetime", time.astimezone(UTC).strftime(spelling))
        for operator, time in (("greater", since), ("less_or_equal", until))
        if time is not None
    ]


def _filter(field: str, operator: str, kind: str, value: Any) -> Filter:
    return {"filter": f"filter:tasks:{field}", "operator": operator, "type": kind, "value": value}


HAS_DRAFT = _filter("draft_exists", "equal", "Boolean", True)
HAS_ANNOTATIONS = _filter("annotators", "empty", "List", False)

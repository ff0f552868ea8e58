"""Conditions on tasks, as the task table's API takes them."""

from datetime import UTC, datetime
from typing import Any

Filter = dict[str, Any]


def number(field: str, operator: str, value: int) -> Filter:
    return _filter(field, operator, "Number", value)


def is_finished(value: bool) -> Filter:
    return _filter("is_labeled", "equal", "Boolean", value)


def predicted_by(version: str) -> Filter:
    """Tasks with a prediction whose model version holds this text."""
    return _filter("predictions_model_versions", "contains", "List", [version])


def updated_after(since: datetime | None) -> list[Filter]:
    if since is None:
        return []
    # Any other spelling of a time gives a 500.
    time = since.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    return [_filter("updated_at", "greater", "Datetime", time)]


def _filter(field: str, operator: str, kind: str, value: Any) -> Filter:
    return {"filter": f"filter:tasks:{field}", "operator": operator, "type": kind, "value": value}


HAS_ANNOTATIONS = _filter("annotators", "empty", "List", False)

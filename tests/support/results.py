"""Annotations' results."""


def region(question, about="t", **value):
    kind = next(iter(value))
    return {"from_name": question, "to_name": about, "type": kind, "value": value}


def annotate(person, task_id, result):
    """Submit a result as the editor does."""
    body = {"result": result, "lead_time": 3}
    person.call("POST", f"/api/tasks/{task_id}/annotations/", json=body)

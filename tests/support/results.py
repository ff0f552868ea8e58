"""Annotations' results."""


def region(question, about="t", **value):
    kind = next(iter(value))
    return {"from_name": question, "to_name": about, "type": kind, "value": value}

import json

import pandas as pd
import pytest

from label_ranker.errors import Problem
from label_ranker.files.contents import read_contents
from label_ranker.files.options import ReadOptions


def annotation(person, *choices, day=1, question="mood", **more):
    result = [{"from_name": question, "type": "choices", "value": {"choices": list(choices)}}]
    return {"completed_by": person, "result": result, "updated_at": f"2027-01-0{day}", **more}


def tasks(*annotations):
    return [
        {"id": at, "data": {"text": f"text {at}"}, "annotations": given, "inner_id": at}
        for at, given in enumerate(annotations, 1)
    ]


VOTED = tasks(
    [annotation(1, "sad"), annotation(2, "glad"), annotation(3, "glad")],
    [annotation(1, "None", day=2), annotation(1, "sad")],
    [],
    [annotation(1, "sad", was_cancelled=True)],
)


def flat(export):
    """The rows of JSON-MIN and CSV, which leave out a task that has only been skipped."""
    return [
        task["data"]
        | {"id": task["id"]}
        | ({"mood": given["result"][0]["value"]["choices"][0]} if given else {})
        | {
            "annotator": given.get("completed_by"),
            "annotation_id": 10 * task["id"] + at if given else None,
            "created_at": given.get("updated_at"),
            "updated_at": given.get("updated_at"),
            "lead_time": 1.5 if given else None,
        }
        for task in export
        for at, given in enumerate(task["annotations"] or [{}])
        if not given.get("was_cancelled")
    ]


@pytest.fixture
def read(tmp_path):
    def read(export, suffix=".json", **options):
        path = tmp_path / f"export{suffix}"
        if suffix == ".csv":
            pd.DataFrame(export, dtype=object).sort_index(axis="columns").to_csv(path, index=False)
        else:
            path.write_text(json.dumps(export))
        return read_contents(path, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    ("export", "suffix", "count"),
    [(VOTED, ".json", 4), (flat(VOTED), ".json", 3), (flat(VOTED), ".csv", 3)],
)
def test_each_task_gets_its_majority_and_only_its_data_describes_it(read, export, suffix, count):
    contents = read(export, suffix)
    assert contents.labels.tolist() == ["glad", "None", "", ""][:count]
    assert contents.columns.texts == [f"text {at + 1}" for at in range(count)]
    assert contents.columns.table_fields == 0


def test_of_two_questions_one_is_named_and_neither_is_a_feature(read):
    export = tasks([annotation(1, "sad"), annotation(2, "a", "b", question="tags")], [])
    with pytest.raises(Problem, match=r"'mood', 'tags'.*--label-column"):
        read(export)
    with pytest.raises(Problem, match="one class at most"):
        read(export, label_column="tags")
    contents = read(export, label_column="mood")
    assert (contents.classes, contents.ignored) == (["sad"], ["id", "tags"])


def test_annotations_win_over_a_data_field_of_the_same_name(read):
    export = tasks([annotation(1, "sad")], [])
    for task in export:
        task["data"]["mood"] = "guess"
    contents = read(export)
    assert (contents.labels.tolist(), contents.columns.table_fields) == (["sad", ""], 0)


def test_annotations_of_another_kind_are_not_taken_for_no_labels(read):
    spans = {"result": [{"from_name": "names", "value": {"start": 0, "labels": ["PER"]}}]}
    with pytest.raises(Problem, match="no Choices question"):
        read(tasks([spans], []))


def test_an_export_of_only_annotated_tasks_asks_for_its_label_column(read):
    with pytest.raises(Problem, match=r"'mood'.*--label-column"):
        read(flat(VOTED[:2]), ".csv")

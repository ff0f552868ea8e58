import json

import pandas as pd
import pytest

from label_ranker.errors import Problem
from label_ranker.files.dataset import read_dataset
from label_ranker.files.read_options import ReadOptions
from label_ranker.labelling.origins import decision_mark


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
        return read_dataset(path, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    ("export", "suffix", "count"),
    [(VOTED, ".json", 4), (flat(VOTED), ".json", 3), (flat(VOTED), ".csv", 3)],
)
def test_each_task_gets_its_majority_and_only_its_data_describes_it(read, export, suffix, count):
    contents = read(export, suffix)
    assert contents.labels.tolist() == ["glad", "None", "", ""][:count]
    assert contents.split.texts == [f"text {at + 1}" for at in range(count)]
    assert len(contents.split.layout.table_fields) == 0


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
    assert (contents.labels.tolist(), len(contents.split.layout.table_fields)) == (["sad", ""], 0)


def test_annotations_of_another_kind_are_not_taken_for_no_labels(read):
    spans = {"result": [{"from_name": "names", "value": {"start": 0, "labels": ["PER"]}}]}
    with pytest.raises(Problem, match="no Choices question"):
        read(tasks([spans], []))
    assert read(tasks([spans], []), no_labels=True).labels.tolist() == ["", ""]


def valued(name, **value):
    return {"result": [{"from_name": name, "value": value}]}


def test_one_taxonomy_path_or_a_rating_is_a_class(read):
    path, stars = valued("tree", taxonomy=[["Leisure", "food"]]), valued("stars", rating=4)
    two_paths = tasks([valued("tree", taxonomy=[["a"], ["b", "c"]])], [])
    beside_choices = tasks([stars, annotation(1, "sad")], [])

    assert read(tasks([path], [])).labels.tolist() == ["Leisure > food", ""]
    assert read(beside_choices).classes == ["sad"]
    assert read(beside_choices, label_column="stars").classes == ["4"]
    with pytest.raises(Problem, match=r"one class at most.*--no-labels"):
        read(two_paths)
    assert read(two_paths, no_labels=True).split.texts == ["text 1", "text 2"]


@pytest.mark.parametrize(
    ("value", "label"), [({"taxonomy": [["a", "b"]]}, "a > b"), ({"rating": 4}, "4")]
)
def test_so_is_either_in_the_flat_exports(read, value, label):
    rows = flat(tasks([annotation(1, "")], []))
    rows[0]["mood"] = [value]
    assert read(rows).labels.tolist() == [label, ""]


def test_annotations_count_by_their_origin(read):
    def saved(person, choice, **more):
        return annotation(person, choice, updated_by=person, lead_time=2, **more)

    def imported(choice):
        return annotation(9, choice, updated_by=None, ground_truth=True)

    copy = annotation(9, "sad", day=2, updated_by=None, parent_prediction=5, lead_time=None)
    glad = [saved(1, "glad"), saved(2, "glad")]
    export = tasks(
        [copy],
        [glad[0], copy, copy],
        [*glad, saved(9, "sad", import_id=decision_mark("mood"))],
        [*glad, saved(9, "sad", import_id=decision_mark("another question"))],
        [*glad, imported("sad")],
        [imported("sad"), imported("sad"), imported("glad")],
        [*glad, saved({"id": 3, "email": "lead@example.com"}, "sad")],
    )

    def labels(**options):
        # Each task alone, as a ruling on one changes how far its voters are trusted on the others.
        return " ".join(read([task], **options).labels.item() or "-" for task in export)

    assert labels() == "- glad sad glad glad sad glad"
    assert labels(imports="truth") == "- glad sad glad sad sad glad"
    assert labels(imports="machine") == "- glad sad glad glad - glad"
    for reviewer in ("3", "Lead@example.com"):
        assert read(export[-1:], reviewers=(reviewer,)).classes == ["sad"]
    assert read(export).notes == ["Annotations that a machine made are no labels: 3."]
    with pytest.raises(Problem, match="'4' is no account"):
        labels(reviewers=("4",))
    with pytest.raises(Problem, match="full JSON export"):
        read(flat(VOTED), imports="truth")


@pytest.mark.parametrize("odd", [None, "soon", "0001-01-01", 1e30, 10**30, [], {"a": 1}, True])
def test_odd_bookkeeping_loses_no_label(read, odd):
    keys = ("id", "completed_by", "created_at", "updated_at", "lead_time", "import_id")
    export = tasks([annotation(1, "sad") | dict.fromkeys(keys, odd)], [])
    export[0]["created_at"] = "2027-01-01T00:00:00Z"
    assert read(export).labels.tolist() == ["sad", ""]


OLD_TASKS = [{"data": task["data"], "completions": task["annotations"]} for task in VOTED[:3]]
FLAT_ROWS = [{"text": f"text {at}", "label": label} for at, label in enumerate(["a", "b", ""], 1)]


@pytest.mark.parametrize(
    ("document", "labels"),
    [
        (dict(enumerate(OLD_TASKS)), ["glad", "None", ""]),
        (dict(zip("xyz", FLAT_ROWS, strict=True)), ["a", "b", ""]),
        ({7: "text 1", 8: "text 2", 9: "text 3"}, ["", "", ""]),
        (pd.DataFrame(FLAT_ROWS, [7, 8, 9]).to_dict(), ["a", "b", ""]),
        (pd.DataFrame(FLAT_ROWS, list("xyz")).to_dict(), ["a", "b", ""]),
    ],
)
def test_an_object_that_is_keyed_by_id_has_a_row_for_each(read, document, labels):
    contents = read(document)
    assert contents.labels.tolist() == labels
    assert contents.split.texts == ["text 1", "text 2", "text 3"]
    assert len(contents.split.layout.table_fields) == 0


def test_an_export_of_only_annotated_tasks_asks_for_its_label_column(read):
    with pytest.raises(Problem, match=r"'mood'.*--label-column"):
        read(flat(VOTED[:2]), ".csv")

"""What our predictions hold, and what that makes of the annotations that start from them."""

from datetime import UTC, datetime, timedelta

import pytest

from label_ranker.label_studio.payloads import VERSION, Task
from label_ranker.labelling.annotations import read_annotations
from label_ranker.labelling.config import read_config
from label_ranker.labelling.defaults import read_defaults
from label_ranker.labelling.origins import Origin, OriginRules
from label_ranker.ordering.publishing.finished import is_evidence
from tests.support import stored
from tests.support.results import region

CONFIG = stored.CONFIG.replace('value="b"', 'value="b" selected="true"')
DEFAULT = read_defaults(CONFIG).result({})
GUESS = [region("q", choices=["b"])]
NOW = datetime(2027, 1, 1, tzinfo=UTC)
NESTED = '<Choice value="a" selected="true"><Choice value="b" alias="x" selected="true"/></Choice>'


@pytest.mark.parametrize(
    ("control", "values"),
    [
        (f'<Choices name="q" toName="t">{NESTED}</Choices>', ["a"]),
        (
            f'<Choices name="q" toName="t" allowNested="true">{NESTED}</Choices>',
            [["a"], ["a", "x"]],
        ),
        ('<Taxonomy name="q" toName="t" value="$tree"/>', [["top", "leaf"]]),
        ('<Choices name="q" toName="t" value="$text"/>', None),
        ('<Choices name="q" toName="t"><Choice value="a" selected="false"/></Choices>', None),
        ('<Labels name="q" toName="t"><Label value="a" selected="true"/></Labels>', None),
    ],
)
def test_defaults_are_spelt_as_the_editor_stores_them(control, values):
    tree = [7, {"value": "top", "children": [{"value": "leaf", "selected": True}]}]
    defaults = read_defaults(f'<View><Text name="t" value="$text"/>{control}</View>')

    result = defaults.result({"text": "words", "tree": tree})

    assert [r["value"][r["type"]] for r in result] == ([values] if values else [])


def answered(ours, result, *, theirs=None, **fields):
    """A task with our prediction, and one annotation that started from it."""
    annotation = {"id": 1, "completed_by": 1, "updated_by": 1, "parent_prediction": 5}
    rows = [(5, VERSION, ours), *([(4, "theirs", theirs)] if theirs else [])]
    return Task(
        id=1,
        data={},
        is_labeled=True,
        overlap=1,
        created_at=NOW - timedelta(days=1),
        updated_at=NOW,
        updated_by=[1],
        annotations=[
            annotation | {"result": result, "created_at": NOW, "updated_at": NOW} | fields
        ],
        predictions=[
            {"id": number, "task": 1, "score": 0, "model_version": version, "result": held}
            for number, version, held in rows
        ],
    )


def read(task):
    return read_annotations(task, read_config(CONFIG), OriginRules(), None)


def marked(result):
    return [each | {"origin": "prediction"} for each in result]


@pytest.mark.parametrize(
    ("task", "origin", "accepted", "needs_our_row"),
    [
        (answered(DEFAULT, marked(DEFAULT)), Origin.PERSON, [], False),
        (answered(DEFAULT, GUESS), Origin.PERSON, [], False),
        (answered(DEFAULT, DEFAULT, updated_by=None), Origin.EMPTY_COPY, [], True),
        (answered(GUESS, GUESS, updated_by=None), Origin.MACHINE, [], True),
        (answered(GUESS, marked(GUESS)), Origin.PERSON, ["q"], False),
        (answered(GUESS, GUESS), Origin.PERSON, ["q"], True),
        (answered(GUESS, GUESS, theirs=GUESS, parent_prediction=None), Origin.PERSON, [], False),
    ],
    ids=[
        "a default kept in the editor",
        "a default kept by a script",
        "a copy of the defaults",
        "a copy of a pre-label",
        "a pre-label kept in the editor",
        "a pre-label kept by a script",
        "agreement with a prediction that was not shown",
    ],
)
def test_what_an_annotation_that_equals_our_row_is(task, origin, accepted, needs_our_row):
    [answer] = read(task)

    assert (answer.origin, answer.accepted) == (origin, accepted)
    assert is_evidence(task, read) == needs_our_row


def test_a_task_that_loses_our_models_answer_starts_from_the_defaults_again(service, project):
    prelabels = service.store.prelabels(7)
    prelabels.save_guesses({1: GUESS, 2: GUESS, 3: GUESS})
    prelabels.save({1: DEFAULT, 2: DEFAULT})

    prelabels.save_guesses({2: []})
    assert prelabels.of([1, 2, 3]) == {1: GUESS, 2: DEFAULT, 3: GUESS}
    prelabels.forget_guesses()
    assert prelabels.of([1, 2, 3]) == {1: DEFAULT, 2: DEFAULT}

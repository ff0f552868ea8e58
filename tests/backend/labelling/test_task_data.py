"""From tasks as Label Studio has them, mess included, to features and an order."""

import json
import threading
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from label_ranker.base.settings import Settings
from label_ranker.label_studio import payloads
from label_ranker.label_studio.priorities import unreadable_priority
from label_ranker.labelling.config import read_config
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.read_task import read_task
from label_ranker.ordering.publishing.reserve import plan_unreadable
from label_ranker.runtime.service import Service
from tests.support.examples import images, table, texts
from tests.support.results import region
from tests.support.stored import encoded_of, learner_of

NOW = "2027-01-01T00:00:00Z"


def choices(name, options, attributes=""):
    inner = "".join(f'<Choice value="{option}"/>' for option in options)
    return f'<Choices name="{name}" toName="t" {attributes}>{inner}</Choices>'


@pytest.fixture
def filled(service, project):
    """Puts tasks in the store as a sync would. `results` are each task's annotations' results."""

    def fill(tags, rows, results=(), **options):
        chosen = {"text_features": "tfidf", **options}
        service.store.projects.change(7, label_config=f"<View>{tags}</View>", chosen_options=chosen)
        project, tasks = service.store.projects.get(7), []
        for number, data in enumerate(rows, start=1):
            given = results[number - 1] if number <= len(results) else []
            annotations = [
                {"id": 10 * number + n, "completed_by": n + 1, "result": result, "updated_at": NOW}
                for n, result in enumerate(given)
            ]
            state = {"is_labeled": bool(given), "overlap": 1, "updated_at": NOW}
            task = payloads.Task(id=number, data=data, annotations=annotations, **state)
            tasks.append(read_task(task, project.config))
        service.store.tasks(7).delete(service.store.tasks(7).ids())
        service.store.tasks(7).save(tasks)
        return project

    return fill


def order(service, project, count=15):
    return learner_of(service, project).rank(count)


@pytest.mark.parametrize(
    ("tag", "value", "shown"),
    [
        ('<Header value="By $x.who[1]:"/>', {"who": ["a", " b "]}, {"x.who[1]": "b"}),
        ('<Text name="t" value="$x"/>', "a\ud83d e\u0301", {"x": "a? é"}),
        ('<Text name="t" value="$x"/>', "a" * 2**20, {"x": "a" * 10_000}),
        (
            '<HyperText name="t" value="$x"/>',
            "<style>p{}</style><p>A&amp;B</p><p>C",
            {"x": "A&B C"},
        ),
        (
            '<Paragraphs name="t" value="$x" textKey="say"/>',
            [{"say": "Hi", "author": "A"}, {"say": "Ho"}],
            {"x": "Hi\nHo"},
        ),
        ('<Table name="t" value="$x"/>', '{"age": 3, "job": null}', {"x.age": "3"}),
        ('<List name="t" value="$x"/>', [{"id": "7", "title": "A", "body": "B"}], {"x": "A B"}),
        ('<Image name="t" valueList="$x"/>', ["a.png", "b.png"], {"x": "a.png\nb.png"}),
        ('<Video name="t" value="$x"/>', "/v/cat.mp4?signature=1", {"x": "/v/cat.mp4"}),
    ],
    ids=lambda value: str(value)[:12],
)
def test_only_what_is_shown_is_kept(service, filled, tag, value, shown):
    filled(tag, [{"x": value, "answer": "hidden"}])
    assert service.store.tasks(7).shown_values() == {1: shown}


def as_strings(row):
    return {name: str(value) for name, value in row.items() if value is not None}


@pytest.mark.parametrize(
    "mess",
    [
        as_strings,
        lambda row: {
            name: f" {text.replace('.', ',').upper()}" for name, text in as_strings(row).items()
        },
        lambda row: {name: "null" if value is None else value for name, value in row.items()},
        lambda row: dict(reversed(row.items())) | {"never filled": None},
        json.dumps,
    ],
)
def test_a_messy_table_gives_the_order_of_a_clean_one(service, filled, mess):
    examples = table(80)
    rows = [
        row
        | {"a": row["a"] if number % 7 else None, "late": number % 3 + 0.5 if number > 50 else None}
        for number, row in enumerate(examples.items)
    ]
    tags = '<Table name="t" value="$row"/>' + choices("q", sorted(set(examples.labels)))
    results = [[[region("q", choices=[label])]] for label in examples.labels[:20]]

    clean = order(service, filled(tags, [{"row": row} for row in rows], results))

    assert order(service, filled(tags, [{"row": mess(row)} for row in rows], results)) == clean


def test_every_question_counts_unless_one_is_named(service, filled):
    points = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    tags = (
        '<Table name="t" value="$row"/>'
        + choices("x", "ab")
        + choices("y", "ab", 'choice="multiple"')
    )
    results = [
        [[region("x", choices=["ab"[int(x > 0)]]), region("y", choices=["a"] * int(y > 0))]]
        for x, y in points[:150]
    ]

    def near_each_boundary(**options):
        project = filled(tags, [{"row": {"x": x, "y": y}} for x, y in points], results, **options)
        return (abs(points[np.array(order(service, project, 20)) - 1]) < 0.15).sum(axis=0)

    both, only_x, only_y = (
        near_each_boundary(),
        near_each_boundary(control="x"),
        near_each_boundary(control="y"),
    )
    assert both.min() >= 7
    assert min(only_x[0], only_y[1]) >= 10 > 7 > max(only_x[1], only_y[0])


def test_spans_get_a_consensus_span_by_span(service, filled):
    def spans(*starts):
        return [region("q", labels=["PER"], start=start, end=start + 2) for start in starts]

    tags = '<Text name="t" value="$text"/><Labels name="q" toName="t"><Label value="PER"/></Labels>'
    results = [[spans(1, 8), spans(1, 8), spans(1, 4)], [spans(), spans(), spans(4)]] + [
        [spans(1)] * 3
    ] * 8
    project = filled(tags, [{"text": " Al or  Bo"}] * 10, results)

    agreed = QuestionConsensus(service.store.tasks(7).annotations(), project.config.questions[0])

    assert (agreed.labels[1], agreed.labels[2]) == ([[1, 3, "PER"], [8, 10, "PER"]], [])
    assert encoded_of(service, project).features().texts["text"][0] == " Al or  Bo"


@pytest.fixture
def files(tmp_path):
    """A folder, its address, and a service that may fetch from there."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"127.0.0.1:{server.server_port}"
        variables = {"LABEL_STUDIO_URL": "http://127.0.0.1:9", "LABEL_STUDIO_API_KEY": "unused"}
        settings = Settings.from_variables(variables | {"LABEL_RANKER_MEDIA_HOSTS": host})
        yield tmp_path, f"http://{host}", Service(settings).pipeline
        server.shutdown()


def test_a_text_behind_an_address_is_fetched_once_and_reads_as_one_in_the_task(
    service, filled, files
):
    folder, url, pipeline = files
    items = texts(12).items
    inline = encoded_of(
        service, filled('<Text name="t" value="$x"/>', [{"x": text} for text in items])
    ).features()
    for number, text in enumerate(items):
        (folder / f"{number}.html").write_text(f"<p>{text}</p>", encoding="utf-8-sig")
    rows = [{"x": f"{url}/{number}.html"} for number in range(13)]
    project = filled('<HyperText name="t" value="$x" valueType="url"/>', rows)

    encoded = encoded_of(service, project, pipeline=pipeline)
    first = encoded.features()
    (folder / "0.html").unlink()
    again = encoded_of(service, project, pipeline=pipeline).features()

    assert (first.matrix != inline.matrix).nnz == (again.matrix != inline.matrix).nnz == 0
    assert (list(first.faults), encoded.is_complete) == ([13], True)
    assert "task 13 ('x': " in encoded.note


def test_a_resolver_and_a_table_read_the_files_content(service, filled, files):
    folder, url, pipeline = files
    items = texts(12).items
    for number, text in enumerate(items):
        coded = b64encode(text.encode()).decode()
        (folder / f"{number}.txt").write_text(coded)
        (folder / f"{number}.csv").write_text(
            f'gold;text;link\n{number};"{text}";{url}/{number}.txt\n0;second row;\n'
        )
        (folder / f"{number}.json").write_text(json.dumps({"text": text}))

    def features(tag, suffix):
        rows = [{"x": f"{url}/{number}.{suffix}"} for number in range(len(items))]
        spans = '<Labels name="q" toName="t"><Label value="PER"/></Labels>'
        return encoded_of(service, filled(tag + spans, rows), pipeline=pipeline).features()

    inline = encoded_of(
        service, filled('<Text value="$x"/>', [{"x": text} for text in items])
    ).features()
    start = '<Header value="$x"/><Text name="t" value="$x"'
    for tag, suffix in [
        (f'{start} resolver="csv|separator=;|column=text"/>', "csv"),
        (f'{start} resolver="csv|column=link" valueType="url" encoding="base64"/>', "csv"),
        (f'{start} valueType="url" encoding="base64unicode"/>', "txt"),
        ('<Table name="t" value="$x" valueType="json|url"/>', "json"),
    ]:
        found = features(tag, suffix)
        assert (found.matrix != inline.matrix).nnz == 0
        assert list(found.texts.values()) == [items] * (suffix != "json")


def test_images_stand_beside_a_text_and_a_missing_one_is_no_fault(service, filled, files):
    one, two = images(2).items
    tags = (
        '<Image name="a" value="$a"/><Image name="b" valueList="$b"/><Text name="t" value="$text"/>'
    )
    rows = [
        (one, [two], "cat"),
        (one, [two, two], "cat"),
        (two, [one], "cat"),
        (one, [two], "dog"),
        (one, None, ""),
    ]
    project = filled(tags, [dict(zip(("a", "b", "text"), row, strict=True)) for row in rows])

    features = encoded_of(service, project, pipeline=files[2]).features()

    likeness = (features.matrix @ features.matrix.T).toarray()[0]
    assert features.faults == {}
    assert likeness[:2] == pytest.approx(1, abs=1e-3)
    assert likeness[2:].max() < 0.9


@pytest.mark.parametrize(
    ("origin", "given", "made", "is_accepted"),
    [
        ("prediction", "a", "2026", True),
        ("prediction", "b", "2026", False),
        ("prediction", "b", "2028", True),
        ("manual", "a", "2026", False),
        (None, "a", "2026", True),
        (None, "b", "2026", False),
        (None, "a", "2028", False),
    ],
)
def test_an_answer_is_accepted_only_if_it_came_from_the_prelabel(origin, given, made, is_accepted):
    config = read_config(f'<View><Text name="t" value="$x"/>{choices("q", "ab")}</View>')
    row = {"id": 1, "task": 1, "score": None, "model_version": "v", "created_at": made + NOW[4:]}
    answer = {
        "id": 1,
        "updated_at": NOW,
        "result": [region("q", choices=[given]) | {"origin": origin}],
    }
    task = payloads.Task(
        id=1,
        data={},
        is_labeled=True,
        overlap=1,
        updated_at=NOW,
        annotations=[answer],
        predictions=[row | {"result": [region("q", choices=["a"])]}],
    )
    assert read_task(task, config, "v").annotations[0].accepted == ["q"] * is_accepted


def test_a_task_goes_last_while_its_vector_is_wrong_and_comes_back_after(service, filled):
    slots = service.store.slots(7)

    def order_with(second):
        rows = [{"v": vector} for vector in ([1, 0], second, [0, 1], None)]
        project = filled('<Audio name="t" value="$clip"/>', rows, embedding_field="v")
        slots.append([1, 2, 3])
        slots.set_reserve({4: unreadable_priority(4)} | homes)
        plan_unreadable(slots, learner_of(service, project))
        return {place.task_id: place.reserve_priority for place in slots.leading(4)}

    homes = {}
    homes = order_with("none")
    assert (list(homes), homes[2]) == ([1, 3, 2, 4], unreadable_priority(2))
    assert order_with([1, 1])[2] < unreadable_priority(0)

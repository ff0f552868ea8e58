"""From a project in the store to a model file, and from that file to answers."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from label_ranker.base.settings import Settings
from label_ranker.cli import main
from label_ranker.errors import Problem
from label_ranker.features import pipeline
from label_ranker.features.images import model as image_model
from label_ranker.label_studio import payloads
from label_ranker.labelling.read_task import read_task
from label_ranker.media.local_files import read_data_uri
from label_ranker.runtime.service import Service
from label_ranker.trained import load_model
from tests.support.examples import images, table, texts
from tests.support.results import region
from tests.support.stored import learner_of

NOW = "2027-01-01T00:00:00Z"
TEXT, TABLE = '<Text name="t" value="$text"/>', '<Table name="t" value="$row"/>'
IMAGE = '<Image name="t" value="$image"/>'
CHOICES = '<Choices name="q" toName="t"><Choice value="a"/></Choices>'
TEXTS, ROWS, IMAGES = texts(60), table(60), images(16)
TEXT_TASKS = [{"text": text} for text in TEXTS.items]
IMAGE_TASKS = [{"image": image} for image in IMAGES.items]
TABLE_TASKS = [
    {"row": row | {"a": f"{row['a']:.2f} kg".replace(".", ","), "d": row["d"] if n % 5 else None}}
    for n, row in enumerate(ROWS.items)
]
# Far from zero, so that the method centres them.
VECTOR_TASKS = [{"v": [row["a"] + 9_000, row["b"] / 1000, row["d"]]} for row in ROWS.items]
MIXED_TASKS = [
    {"text": text * bool(n % 7), "row": row, "image": [*IMAGES.items[n : n + n % 3]]}
    for n, (text, row) in enumerate(zip(TEXTS.items[:16], ROWS.items, strict=False))
]


def chosen(labels):
    """One annotation for each task in the first half."""
    return [[[region("q", choices=[label])]] for label in labels[: len(labels) // 2]]


def run(output, *flags):
    return CliRunner().invoke(main, ["model", "7", "--output", str(output), *flags])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


@pytest.fixture
def fill(service, project):
    def fill(tags, rows, results, **options):
        options = {"text_features": "tfidf", **options}
        service.store.projects.change(
            7, label_config=f"<View>{tags}</View>", chosen_options=options
        )
        config, tasks = service.store.projects.get(7).config, []
        for number, data in enumerate(rows, start=1):
            annotations = [
                {"id": 10 * number + n, "completed_by": n + 1, "result": result, "updated_at": NOW}
                for n, result in enumerate(results[number - 1] if number <= len(results) else [])
            ]
            state = {"is_labeled": bool(annotations), "overlap": 1, "updated_at": NOW}
            task = payloads.Task(id=number, data=data, annotations=annotations, **state)
            tasks.append(read_task(task, config))
        service.store.tasks(7).save(tasks)

    return fill


@pytest.fixture
def trained(fill, path):
    def trained(*project, **options):
        fill(*project, **options)
        result = run(path)
        assert result.exit_code == 0, result.output
        return load_model(path)

    return trained


def assert_answers_as_the_project(model, tasks):
    service = Service(Settings())
    project = service.store.projects.get(7)
    guesses = learner_of(service, project).guesses(range(1, len(tasks) + 1))
    expected = [
        {
            q.name: (q.exported(own[q.name].label), pytest.approx(own[q.name].confidence, abs=1e-5))
            for q in project.config.learnt
        }
        for _, own in sorted(guesses.items())
    ]
    for question in project.config.learnt:
        assert len({str(answers[question.name][0]) for answers in expected}) > 1
    assert model.predict(tasks) == expected
    assert [model.predict([task])[0] for task in tasks[-4:]] == expected[-4:]


@pytest.mark.parametrize("features", ["joined", "sentences", "tfidf", "topics"])
def test_texts_get_the_projects_answers(trained, monkeypatch, tmp_path, features):
    if features == "topics":
        monkeypatch.setenv("LABEL_RANKER_TEXT_MODEL", str(tmp_path))
    # A sentence vector depends a little on its batch, and a loaded model uses none.
    monkeypatch.setattr(pipeline, "TEXTS_AT_ONCE", 1)
    option = features.replace("topics", "joined")
    model = trained(TEXT + CHOICES, TEXT_TASKS, chosen(TEXTS.labels), text_features=option)
    assert_answers_as_the_project(model, TEXT_TASKS)
    assert model.predict([{"text": "Garlic butter for a roast, please"}])[0]["q"][0] == "food"


@pytest.mark.parametrize(
    ("tags", "tasks", "labels", "options"),
    [
        (
            '<HyperText name="t" value="$x"/>',
            [{"x": f"<style>goal</style><p>{text}"} for text in TEXTS.items],
            TEXTS.labels,
            {},
        ),
        (TABLE, TABLE_TASKS, ROWS.labels, {}),
        ('<Audio name="t" value="$clip"/>', VECTOR_TASKS, ROWS.labels, {"embedding_field": "v"}),
        (IMAGE, IMAGE_TASKS, IMAGES.labels, {}),
        (TEXT + TABLE + IMAGE.replace("value", "valueList"), MIXED_TASKS, TEXTS.labels[:16], {}),
    ],
    ids=["HTML", "table", "vectors", "images", "mixture"],
)
def test_other_data_gets_the_projects_answers(
    trained, monkeypatch, tmp_path, tags, tasks, labels, options
):
    monkeypatch.setenv("LABEL_STUDIO_URL", "http://127.0.0.1:9")  # Data URIs need no request.
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "unused")
    monkeypatch.setattr(image_model, "ImageModel", cache(image_model.ImageModel))  # Load it once.
    if tasks is MIXED_TASKS:  # The descriptor alone.
        monkeypatch.setenv("LABEL_RANKER_IMAGE_MODEL", str(tmp_path))
    assert_answers_as_the_project(trained(tags + CHOICES, tasks, chosen(labels), **options), tasks)


@pytest.mark.parametrize("options", [{}, {"embedding_field": "v"}], ids=["linear", "forest"])
def test_every_kind_of_question_gets_the_projects_answers(trained, options):
    tags = (
        TEXT
        + CHOICES
        + (
            '<Choices name="many" toName="t" choice="multiple"><Choice value="a"/></Choices>'
            '<Taxonomy name="tree" toName="t"><Choice value="a"/></Taxonomy>'
            '<Rating name="stars" toName="t"/>'
            '<Labels name="spans" toName="t"><Label value="word"/></Labels>'
        )
    )

    def result(text, label):
        words = re.finditer("goal|oven|loan|hotel|tax|salad", text)
        return [
            region("q", choices=[label]),
            region("many", choices=["always", label, *["long"] * (len(text) > 40)]),
            region("tree", taxonomy=[["topic", label]]),
            region("stars", rating=len(label) - 3),
            *(region("spans", labels=["word"], start=w.start(), end=w.end()) for w in words),
        ]

    results = [[result(*pair)] for pair in zip(TEXTS.items[:30], TEXTS.labels, strict=False)]
    results[0].append(results[1][0])  # A disputed task, so that labels have weights.
    tasks = [text | vector for text, vector in zip(TEXT_TASKS, VECTOR_TASKS, strict=True)]
    tasks[-1]["text"] = "" if options else "Never seen: 银行 hotel"
    assert_answers_as_the_project(trained(tags, tasks, results, **options), tasks)


def test_new_rows_may_be_untidy(trained):
    model = trained(TABLE + CHOICES, TABLE_TASKS, chosen(ROWS.labels))

    def answer(**row):
        return model.predict([{"row": row}])

    assert answer(a="-9,5 kg", c=4.5) == answer(a=-9.5, c="4,5", new="x") != answer(a=95, c=4.5)
    assert answer(a=1, side="LEFT") == answer(a=1, side="left") != answer(a=1, side="right")
    assert answer(a=1, side="unseen", d="n/a") == answer(a=1)


def test_an_image_may_be_bytes_or_a_path_but_is_never_fetched(trained, monkeypatch, tmp_path):
    monkeypatch.setenv("LABEL_STUDIO_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "unused")
    monkeypatch.setenv("LABEL_RANKER_IMAGE_MODEL", str(tmp_path))
    model = trained(IMAGE + CHOICES, IMAGE_TASKS, chosen(IMAGES.labels))
    file, content = tmp_path / "digit.png", read_data_uri(IMAGES.items[-1], 10_000)
    file.write_bytes(content)

    for image in (content, file, str(file)):
        assert model.predict([{"image": image}]) == model.predict(IMAGE_TASKS[-1:])
    for image, reason in [("http://127.0.0.1:9/a.png", "nothing is fetched"), (b"x", "not a JPEG")]:
        with pytest.raises(Problem, match=rf"tasks\[1\].*{reason}"):
            model.predict([{"image": file}, {"image": image}])


def test_bad_tasks_are_named_and_blank_ones_get_no_answer(trained):
    model = trained(TEXT + CHOICES, VECTOR_TASKS, chosen(ROWS.labels), embedding_field="v")
    blank, array = model.predict([{"v": ""}, {"v": np.array(VECTOR_TASKS[0]["v"])}])
    assert (blank, [array], model.predict([])) == ({}, model.predict(VECTOR_TASKS[:1]), [])
    for tasks, reason in [
        ([{"v": [1, 2]}], "has 2 numbers, not 3"),
        ([{"w": [1, 2, 3]}], "with the field 'v'"),
        (VECTOR_TASKS[0], "Give a list"),
    ]:
        with pytest.raises(Problem, match=reason):
            model.predict(tasks)


def test_the_file_is_plain_arrays_without_the_tasks_words(trained, path):
    trained(TEXT + CHOICES, TEXT_TASKS, chosen(TEXTS.labels))
    with np.load(path, allow_pickle=False) as arrays:
        assert [name for name in arrays if arrays[name].dtype.kind not in "fib"] == ["json"]
        strings = set(re.findall(r"\w+", json.dumps(json.loads(arrays["json"].item()))))
    assert strings >= set(TEXTS.labels)
    # The tasks' word "recipe" is also a field of the format.
    assert strings & set(" ".join(TEXTS.items).split()) == {"recipe"}


def test_a_damaged_foreign_or_newer_file_is_refused(trained, path):
    trained(TABLE + CHOICES, TABLE_TASKS, chosen(ROWS.labels))
    whole = path.read_bytes()
    with np.load(path) as file:
        arrays = dict(file)
    children = next(name for name in arrays if name.startswith("children"))
    flipped = whole[:2000] + bytes([whole[2000] ^ 255]) + whole[2001:]
    for content in (b"", b"text", whole[:-100], flipped):
        path.write_bytes(content)
        with pytest.raises(Problem, match="is damaged"):
            load_model(path)
    for changed, reason in [
        ({"x": np.zeros(1)}, "not a file from"),
        (arrays | {"json": np.array({}, object)}, "is damaged"),
        (arrays | {children: 0 * arrays[children]}, "is damaged"),
        (arrays | {"label_ranker_format": 3}, "format 3.*Upgrade"),
    ]:
        np.savez(path, **changed)
        with pytest.raises(Problem, match=reason):
            load_model(path)


def test_only_a_model_is_replaced_unasked_and_only_by_a_whole_one(fill, path, monkeypatch):
    fill(TEXT + CHOICES, TEXT_TASKS, chosen(TEXTS.labels), estimator="knn")
    np.savez(path, precious=np.arange(3))
    assert "--overwrite" in run(path).stderr
    assert "estimator auto, not knn" in run(path, "--overwrite").stderr
    assert run(path).exit_code == 0
    before = path.read_bytes()

    def disk_full(draft, **_):
        Path(draft).write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez_compressed", disk_full)
    assert "Error: model.npz cannot be written: No space" in run(path).stderr
    assert (path.read_bytes(), list(path.parent.glob(".*"))) == (before, [])


@pytest.mark.parametrize(
    ("tags", "labels", "error"),
    [
        (TEXT, "abab", "has no model.*never.*has no Choices"),
        ('<Audio name="t" value="$text"/>' + CHOICES, "abab", "never.*only audio"),
        (TEXT + CHOICES, "", "no model yet"),
        (TEXT + CHOICES, "aaaa", "no model yet"),
    ],
)
def test_without_a_model_nothing_is_written(fill, path, tags, labels, error):
    fill(tags, TEXT_TASKS, chosen(labels))
    assert re.match(f"Error: .*{error}", run(path).stderr)
    assert not path.exists()


def test_a_model_of_the_first_format_reads_tasks_as_it_was_fitted_to_them(trained, path):
    answers = trained(TEXT + CHOICES, TEXT_TASKS, chosen(TEXTS.labels)).predict(TEXT_TASKS)
    arrays = dict(np.load(path))
    contents = json.loads(arrays["json"].item())
    del contents["fields"]["format"]

    def saved_with(tag, number):
        contents["fields"]["label_config"] = f"<View>{tag}{CHOICES}</View>"
        np.savez(path, **arrays | {"label_ranker_format": number, "json": json.dumps(contents)})
        return load_model(path)

    items = [{"text": [{"id": 1, "snippet": text}]} for text in TEXTS.items]
    for tag, tasks in [
        ('<List name="t" value="$text"/>', items),
        ('<Text name="t" value="$text" resolver="csv|column=a"/>', TEXT_TASKS),
        ('<Text name="t" value="$text" encoding="base64"/><Image value="$2nd"/>', TEXT_TASKS),
    ]:
        assert saved_with(tag, 1).predict(tasks) == answers
    assert saved_with('<List name="t" value="$text"/>', 2).predict(items) == [{}] * len(items)


@pytest.mark.slow
def test_loading_and_using_a_model_imports_nothing_of_the_service(trained, path):
    examples = texts(40)
    trained(
        '<Text name="t" value="$x"/><Choices name="q" toName="t"/>',
        [{"x": x} for x in examples.items],
        chosen(examples.labels),
    )
    program = (
        "import sys; from label_ranker.trained import load_model; "
        "assert load_model(sys.argv[1]).predict([{'x': 'a goal'}])[0]; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, path], text=True).split()
    assert "sklearn" in loaded
    assert not {"sqlalchemy", "alembic", "huey", "flask"} & set(loaded)

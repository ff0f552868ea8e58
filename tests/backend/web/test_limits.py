"""Real use fits within each limit, and what is beyond it is refused by name or cut."""

import io
import json
import time
import tracemalloc

import pytest

from label_ranker.labelling import data_kinds
from label_ranker.labelling.config import read_config
from label_ranker.labelling.fields import Field
from label_ranker.labelling.tags import UnsupportedConfig
from label_ranker.options.extra_params import ExtraParams, Voting, read_extra_params
from label_ranker.options.table import Options
from label_ranker.projects.registration import PROJECT_HEADER
from label_ranker.web.app import create_app
from tests.support.live import eventually
from tests.support.results import region
from tests.support.stored import CONFIG

KB, MB = 2**10, 2**20
TEXT = '<Text name="t" value="$text"/>'
CONNECT = "/api/projects/7/connect"


@pytest.fixture
def post(service):
    client = create_app(service).test_client()

    def send(path, body=b"", *, headers=(), **environ):
        logins = service.credentials
        login = logins.admin if path.startswith(("/api", "/admin")) else logins.backend
        return client.post(
            path,
            input_stream=body if isinstance(body, io.IOBase) else io.BytesIO(body),
            headers={"Authorization": login.header, **dict(headers)},
            content_type="application/x-www-form-urlencoded",
            environ_overrides=environ,
        )

    return send


def setup_body(**fields):
    return json.dumps({"project": "7.1", "schema": CONFIG} | fields).encode()


@pytest.mark.parametrize(
    ("path", "most", "named"),
    [
        ("/webhook", 256 * MB, "256 MB"),
        ("/predict", 256 * MB, "256 MB"),
        ("/setup", 64 * MB, "64 MB"),
        (CONNECT, 64 * KB, "64 KB"),
        ("/admin/projects/7/connect", 64 * KB, "64 KB"),
    ],
)
def test_a_long_body_is_refused_unread(post, path, most, named):
    body = io.BytesIO(b"{}")
    reply = post(path, body, CONTENT_LENGTH=str(most + 1))
    assert (reply.status_code, named in reply.text, body.tell()) == (413, True, 0)


@pytest.mark.parametrize(("size", "status"), [(64 * KB, 202), (64 * KB + 1, 413), (MB, 413)])
def test_a_chunked_body_is_read_only_up_to_the_limit(post, project, size, status):
    body = io.BytesIO(b" " * size)
    chunked = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input_terminated": True}
    assert post("/api/projects/7/retrain", body, **chunked).status_code == status
    assert body.tell() <= 64 * KB + 1


@pytest.mark.parametrize(("headers", "copies"), [({}, 3), ({PROJECT_HEADER: "7"}, 0.7)])
def test_a_webhook_with_5000_tasks_is_taken_without_holding_them(post, service, headers, copies):
    data = {"text": "word " * 150, "words": ["ab"] * 60}
    tasks = [{"id": number, "data": data} for number in range(5_000)]
    body = json.dumps({"action": "TASKS_CREATED", "tasks": tasks, "project": {"id": 7}}).encode()
    assert not service.rounds.is_due(7)
    stream = io.BytesIO(body)
    tracemalloc.start()
    try:
        reply = post("/webhook", stream, headers=headers)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert (reply.status_code, stream.tell()) == (200, len(body))
    assert peak < copies * len(body)
    eventually(lambda: service.rounds.is_due(7), 5)


def test_json_that_is_too_deep_to_parse_names_the_limit_too(post):
    assert "more than 100 deep" in post("/setup", b"[" * 2_000_000).json["error"]


def test_a_deep_task_does_not_spoil_a_request(post):
    body = b'{"tasks": [{"data": %s}]}' % (b"[" * 300 + b"]" * 300)
    assert post("/predict", body).json == {"results": [[]]}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[" * 20_000 + "]" * 20_000, "more than 100 deep"),
        ('{"project": %s}' % ("[" * 100 + "]" * 100), "more than 100 deep"),
        ('{"project": %s}' % ("9" * 5_000), "4,300 digits"),
    ],
    ids=["very deep", "deep", "number"],
)
def test_json_beyond_a_limit_gets_a_400_that_names_it(post, text, named):
    replies = [post(path, text.encode()) for path in ("/setup", "/predict", "/webhook", CONNECT)]
    for reply in (*replies, post("/setup", setup_body(extra_params=text))):
        assert (reply.status_code, named in reply.json["error"]) == (400, True)


def test_countless_values_are_refused_unparsed(post):
    assert "20,000,000 commas" in post("/webhook", b"[" + b"[]," * 10_000_000).json["error"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"control": "x" * 1_001}, "1,000 characters"),
        ({"embedding_field": "a\0"}, "NUL"),
        ({"\ud800": 1}, "surrogate"),
    ],
)
def test_an_option_is_short_and_plain(post, options, named):
    assert named in post(CONNECT, json.dumps(options).encode()).json["error"]
    for extra_params in (options, json.dumps(options)):
        assert named in post("/setup", setup_body(extra_params=extra_params)).status


def test_extra_params_have_room_for_a_large_projects_overlaps(post):
    voting = Voting(
        votes=2,
        original_maximum=1,
        own_overlaps=dict.fromkeys(range(10**6, 10**6 + 50_000), 2),
        last_old_answer=1,
        unfinished=[],
    )
    assert read_extra_params(ExtraParams(Options(), None, voting).dump()).voting == voting
    assert "16,000,000" in post("/setup", setup_body(extra_params=" " * 16_000_001)).status


def taxonomy(leaves, parent="parent"):
    options = "".join(f'<Choice value="leaf {number}"/>' for number in range(leaves))
    return f'<Taxonomy name="q" toName="t"><Choice value="{parent}">{options}</Choice></Taxonomy>'


def test_a_large_taxonomy_is_read_in_linear_time():
    def seconds_a_leaf(leaves):
        xml, start = f"<View>{TEXT}{taxonomy(leaves)}</View>", time.thread_time()
        assert len(read_config.__wrapped__(xml).questions[0].options) == leaves + 1
        return (time.thread_time() - start) / leaves

    assert seconds_a_leaf(50_000) < 8 * seconds_a_leaf(2_000)


STARS = '<Rating name="q" toName="t"/>'
BEYOND = {
    "10,000,000 characters": lambda: " " * 10_000_000,
    "200,000 tags": lambda: "<View/>" * 200_000,
    "100 deep": lambda: "<View>" * 100 + "</View>" * 100,
    "5,000 controls": lambda: STARS * 5_001,
    "5,000 fields": lambda: "".join(f'<Header value="$f{n}"/>' for n in range(5_000)),
    "20,000,000 characters in its options' paths": lambda: taxonomy(2_000, "p" * 10_000),
    "and conditions": lambda: f'<View whenChoiceValue="{"a," * 5_000}">{STARS * 2_001}</View>',
}


@pytest.mark.parametrize("named", BEYOND)
def test_a_config_beyond_a_limit_is_refused_by_name(named):
    with pytest.raises(UnsupportedConfig, match=named):
        read_config(f"<View>{TEXT}{BEYOND[named]()}</View>")


@pytest.mark.parametrize(
    "declaration",
    [
        '[<!ENTITY a "aa"><!ENTITY e "&a;&a;">]',
        '[<!ENTITY e SYSTEM "{file}">]',
        '[<!ATTLIST Header value CDATA "$other">]',
        'SYSTEM "{file}"',
    ],
)
def test_nothing_that_a_doctype_declares_is_used(tmp_path, declaration):
    (file := tmp_path / "entity").write_text("$other")
    doctype = f"<!DOCTYPE View {declaration.format(file=file.as_uri())}>"
    with pytest.raises(UnsupportedConfig, match="no DOCTYPE"):
        read_config(f"{doctype}<View>{TEXT}<Header>&e;</Header></View>")


def test_repeaters_are_not_unrolled():
    inner = '<Text name="t{{idx}}" value="$rows[{{idx}}].text"/>' + STARS
    config = read_config('<Repeater on="$rows">' * 90 + inner + "</Repeater>" * 90)
    assert ([field.name for field in config.fields], len(config.unlearnt)) == (
        ["rows[{{idx}}].text"],
        1,
    )


def test_a_wide_table_is_cut():
    cells = Field("x", data_kinds.TABLE).cells({"k" * 5_000: 1, "rows": [[1] * 3_000] * 50})
    assert (len(cells), max(map(len, cells))) == (10_000, 1_000)
    assert ("x.rows.0.1999" in cells, "x.rows.0.2000" in cells) == (True, False)


def test_html_is_cut_after_10000_tags_and_open_formatting_is_not_multiplied():
    html = Field("x", data_kinds.HTML)
    assert html.cells("<div>" * 10_000 + "in<p>out") == {"x": "in"}

    def seconds(name):
        page = "<p>" + "".join(f"<{name} id={number}>" for number in range(2_000)) + "<p>x" * 2_000
        start = time.thread_time()
        assert html.cells(page)["x"].count("x") == 2_000
        return time.thread_time() - start

    assert seconds("b") < 10 * seconds("span")


def test_a_huge_index_offset_or_class_does_no_harm():
    assert Field(f"x[{'9' * 5_000}]", data_kinds.TEXT).look_up({"x": ["a"]}) is None
    config = read_config(f'<View>{TEXT}<Labels name="q" toName="t"/></View>')
    result = [region("q", labels=["a" * MB], start=0, end=end) for end in (5, 10**30)]
    assert config.labels(result) == {"q": [[0, 5, "a" * 10_000]]}

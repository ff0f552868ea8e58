"""Fetching, against small servers on loopback. Only those are ever named in an address."""

import gzip
import socket
import ssl
import threading
import time
import tracemalloc
from base64 import b64encode, urlsafe_b64encode
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import trustme
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.utils import redirect

from label_ranker.base.allowed_hosts import AllowedHosts
from label_ranker.base.settings import Settings, load_settings
from label_ranker.errors import Problem
from label_ranker.label_studio.session import Session, TokenRefused, Unreachable
from label_ranker.media.failures import Unreadable
from label_ranker.media.fetching import Fetcher

TOKEN = "Token secret"


def echo(request):
    return Response(request.full_path.rstrip("?"))


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(answer=echo, tls=None):
            seen = []

            @Request.application
            def application(request):
                if request.path.endswith("/whoami"):
                    return Response("{}", running.api_status)
                seen.append(request.headers.get("Authorization"))
                return answer(request)

            server = make_server("127.0.0.1", 0, application, threaded=True, ssl_context=tls)
            threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
            stack.callback(server.shutdown)
            host = f"127.0.0.1:{server.port}"
            url = f"{'https' if tls else 'http'}://{host}"
            running = SimpleNamespace(
                url=url, host=host, port=server.port, seen=seen, api_status=200
            )
            return running

        yield start


@pytest.fixture
def home(serve):
    """Stands for Label Studio."""
    return serve()


def fetch(url, address, **settings):
    return Fetcher(Session(url, "secret"), Settings(**settings)).fetch_all([(7, address)])[0]


def reason(result):
    assert isinstance(result, Unreadable), result
    return str(result)


@pytest.mark.parametrize("sub_path", ["", "/ls", "/data"])
def test_every_spelling_of_a_media_address_is_asked_for_with_the_token(home, sub_path):
    upload, local = "/data/upload/1/a.png", "/data/local-files/?d=x/a%20b.png"
    paths = {
        upload: upload,
        f" {upload}\n": upload,
        "upload/1/a.png": upload,
        sub_path + upload: upload,
        home.url + upload: upload,
        home.url + sub_path + upload: upload,
        local: local,
        sub_path + local.replace("%20", " "): local,
    }
    for address in ("s3://b/é?.png", "gs://b/a.png", "azure-blob://b/a.png"):
        paths[address] = f"/tasks/7/presign/?fileuri={urlsafe_b64encode(address.encode()).decode()}"
    results = Fetcher(Session(home.url + sub_path, "secret"), Settings()).fetch_all(
        [(7, address) for address in paths]
    )
    assert results == [(sub_path + path).encode() for path in paths.values()]
    assert set(home.seen) == {TOKEN}


def test_a_file_under_another_name_of_label_studio_is_found(home, serve):
    other_name = serve()
    assert fetch(home.url, f"{other_name.url}/ls/data/upload/1/a") == b"/data/upload/1/a"
    assert other_name.seen == []


def test_label_studios_samples_need_no_token(home):
    assert fetch(home.url, "/static/samples/a.jpg") == b"/static/samples/a.jpg"
    assert home.seen == [None]


@pytest.mark.parametrize(
    "path",
    [
        "/ls/api/users/",
        "/neighbour/a.png",
        "/ls/data/upload/../../api/users/",
        "/ls/data/upload/%2e%2e/%2e%2e/api/users/",
        "/ls/data/upload/..%2f..%2fapi/users/",
        "/ls/data/upload/%252e%252e/%252e%252e/api/users/",
        "/ls/data/upload/..;/..;/api/users/",
        "/ls/data/upload/..\\..\\api/users/",
        "/ls/api/users/?next=/data/upload/a",
    ],
)
def test_the_token_is_for_media_paths_only(home, path):
    assert "LABEL_RANKER_MEDIA_HOSTS" in reason(fetch(f"{home.url}/ls", path))
    assert home.seen == []
    fetch(f"{home.url}/ls", path, media_hosts=home.host)
    assert home.seen == [None]


def test_the_token_does_not_follow_a_redirect(serve):
    bucket = serve(lambda request: redirect(f"{home.url}/api/users/"))
    home = serve(lambda request: echo(request) if "api" in request.path else redirect(bucket.url))
    assert fetch(home.url, "s3://b/a", media_hosts="127.0.0.1") == b"/api/users/"
    assert (home.seen, bucket.seen) == ([TOKEN, None], [None])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_in_any_spelling_and_after_a_redirect(home, serve, host):
    private = serve()
    address = f"http://{host}:{private.port}/a?signature=hidden"
    listed = serve(lambda request: redirect(address))
    for start in (address, listed.url):
        refusal = reason(fetch(home.url, start, media_hosts=listed.host))
        assert "LABEL_RANKER_MEDIA_HOSTS" in refusal
        assert "hidden" not in refusal
    assert private.seen == []


@pytest.mark.parametrize("listing", ["LocalHost", "a.test, localhost:{}", "127.0.0.0/8 ::1"])
def test_the_admin_can_list_a_private_host(home, serve, listing):
    port = serve().port
    assert fetch(home.url, f"http://localhost:{port}/a", media_hosts=listing.format(port)) == b"/a"


def test_only_public_addresses_are_permitted_by_default():
    permits = AllowedHosts.parse("").permits
    private = "10.0.0.1 172.16.0.1 100.64.0.1 169.254.0.1 0.0.0.0 224.0.0.1 :: fe80::1 fec0::1"
    private += " fd00::1 64:ff9b::10.0.0.1 2002:a00:1::"
    assert [address for address in private.split() if permits(address, 80)] == []
    assert all(permits(address, 80) for address in ("11.0.0.1", "2600::1", "64:ff9b::11.0.0.1"))


def test_a_name_is_looked_up_once_so_it_cannot_change_after_the_check(home, serve, monkeypatch):
    port = serve().port
    answers, look_up = iter(["127.0.0.1"]), socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest, **named: look_up(
            next(answers) if host == "shifty.test" else host, *rest, **named
        ),
    )
    assert fetch(home.url, f"http://shifty.test:{port}/a", media_hosts="127.0.0.1/32") == b"/a"


def test_a_bad_list_of_hosts_names_its_setting(monkeypatch):
    monkeypatch.setenv("LABEL_RANKER_MEDIA_HOSTS", "http://minio:9000")
    with pytest.raises(Problem, match="LABEL_RANKER_MEDIA_HOSTS: must list hosts"):
        load_settings()


def test_a_proxy_is_used_but_opens_no_private_address(home, serve, monkeypatch):
    proxy, target = serve(lambda request: Response("by proxy")), serve()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "localhost")
    assert "private" in reason(fetch(home.url, target.url))
    assert fetch(home.url, target.url, media_hosts=target.host) == b"by proxy"
    assert fetch(f"http://localhost:{home.port}", "upload/1/a") == b"/data/upload/1/a"
    assert (proxy.seen, target.seen) == ([None], [])


def trickle(_request):
    def drops():
        for _ in range(100):
            yield b"x"
            time.sleep(0.05)

    return Response(drops())


def test_tls_is_verified_and_keeps_the_deadline(home, serve, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(tls)
    server = serve(lambda request: (trickle if "slow" in request.path else echo)(request), tls)
    url, listed = f"https://localhost:{server.port}", {"media_hosts": "127.0.0.0/8,::1"}
    assert "REQUESTS_CA_BUNDLE" in reason(fetch(home.url, url, **listed))
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    assert fetch(home.url, f"{url}/a", **listed) == b"/a"
    assert "TLS" in reason(fetch(home.url, server.url, **listed))
    start = time.monotonic()
    assert "MEDIA_SECONDS" in reason(fetch(home.url, f"{url}/slow", media_seconds=0.3, **listed))
    assert time.monotonic() - start < 3


@pytest.mark.parametrize("answer", [trickle, lambda request: time.sleep(5) or Response()])
def test_a_slow_file_is_given_up_at_the_deadline(serve, answer):
    start = time.monotonic()
    assert "MEDIA_SECONDS" in reason(fetch(serve(answer).url, "upload/1/a", media_seconds=0.3))
    assert time.monotonic() - start < 3


@pytest.mark.parametrize("form", ["declared", "undeclared", "compressed"])
def test_a_large_file_is_never_held_whole(serve, form):
    megabyte = bytes(10**6)
    packed = gzip.compress(megabyte) * 100
    answers = {
        "declared": lambda _: Response(iter([b"x"]), headers={"Content-Length": 10**9}),
        "undeclared": lambda _: Response(megabyte for _ in range(100)),
        "compressed": lambda _: Response(packed, headers={"Content-Encoding": "gzip"}),
    }
    url = serve(answers[form]).url
    tracemalloc.start()
    result = fetch(url, "upload/1/a", media_megabytes=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "over 1 MB; raise LABEL_RANKER_MEDIA_MEGABYTES" in reason(result)
    assert peak < 50e6


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda _: redirect("/data/upload/1/a"), "redirects more than 5"),
        (lambda _: redirect("file:///a.png"), "no web address"),
        (lambda _: Response(iter([b"x"]), headers={"Content-Length": 9}), "broke off"),
        (lambda _: Response(b"plain", headers={"Content-Encoding": "gzip"}), "damaged"),
        (lambda _: Response(status=500), "500; the upload may have been deleted"),
    ],
)
def test_a_bad_answer_is_explained(serve, answer, cause):
    assert cause in reason(fetch(serve(answer).url, "upload/1/a"))


def test_data_uris_are_read_and_nonsense_spoils_only_itself(home):
    good = {"data:image/png;base64,aG\nk": b"hi", "DATA:,a%20b": b"a b"}
    large = "data:;base64," + b64encode(bytes(200)).decode()
    bad = ["", "a.png", "file:///a", "http://[", "http://:x", "data:", "data:;base64,é", "\ud800"]
    fetcher = Fetcher(Session(home.url, "secret"), Settings(media_megabytes=1e-4))
    results = fetcher.fetch_all([(1, address) for address in [*good, large, *bad]])
    assert results[:2] == list(good.values())
    assert all(map(reason, results[2:]))
    assert home.seen == []


@pytest.mark.parametrize(("status", "error"), [(401, TokenRefused), (501, Unreachable)])
def test_an_outage_is_not_blamed_on_the_files(serve, status, error):
    home = serve(lambda _: Response(status=status))
    assert str(status) in reason(fetch(home.url, "upload/1/a"))
    home.api_status = status
    with pytest.raises(error):
        fetch(home.url, "upload/1/a")


def test_a_label_studio_that_is_down_is_not_blamed_on_the_files():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unreachable):
            fetch(f"http://127.0.0.1:{deaf.getsockname()[1]}", "upload/1/a")


def test_a_passing_fault_is_tried_again(serve):
    statuses = iter([503, 200])
    assert fetch(serve(lambda _: Response("a", next(statuses))).url, "upload/1/a") == b"a"


def test_files_are_fetched_at_the_same_time(serve):
    together = threading.Barrier(4, timeout=5)

    def answer(request):
        together.wait()
        return echo(request)

    paths = [f"/data/upload/1/{number}" for number in range(4)]
    fetcher = Fetcher(Session(serve(answer).url, "secret"), Settings())
    assert fetcher.fetch_all([(1, path) for path in paths]) == [path.encode() for path in paths]

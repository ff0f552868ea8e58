"""Files from each place where the real Label Studio keeps them."""

import threading
from contextlib import contextmanager

import boto3
import pytest
import requests
from moto.moto_server.werkzeug_app import create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import make_server

from label_ranker.base.settings import Settings
from label_ranker.label_studio.session import Session, TokenRefused
from label_ranker.media.fetching import Fetcher
from label_ranker.media.local_files import read_data_uri
from tests.support.examples import images

EXAMPLES = images(1)
PNG = read_data_uri(EXAMPLES.items[0], 10_000)
NAME = "a é+#1.png"
KEYS = {"aws_access_key_id": "test", "aws_secret_access_key": "test", "region_name": "us-east-1"}


@contextmanager
def serving(application):
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


def under_sub_path(sub_path, target):
    @Request.application
    def forward(request):
        address = request.environ["RAW_URI"]
        if not address.startswith(f"{sub_path}/"):
            return Response(status=404)
        answer = requests.request(
            request.method,
            target + address.removeprefix(sub_path),
            data=request.get_data(),
            headers=dict(request.headers),
            allow_redirects=False,
            timeout=60,
        )
        location = {name: value for name, value in answer.headers.items() if name == "Location"}
        return Response(answer.content, answer.status_code, location)

    return forward


@pytest.fixture(scope="module")
def s3():
    with serving(create_backend_app("s3")) as url:
        client = boto3.client("s3", endpoint_url=url, **KEYS)
        client.create_bucket(Bucket="pictures")
        client.put_object(Bucket="pictures", Key="a é+1.png", Body=PNG)
        yield url


@pytest.fixture(params=["", "/tools/ls"], ids=["root", "sub-path"])
def fetcher(request, label_studio):
    def at(url):
        return lambda **settings: Fetcher(Session(url, label_studio.token), Settings(**settings))

    if not request.param:
        yield at(label_studio.url)
        return
    with serving(under_sub_path(request.param, label_studio.url)) as url:
        yield at(url + request.param)


@pytest.fixture
def project(label_studio):
    fields = {"title": "Media", "label_config": EXAMPLES.label_config}
    return label_studio.admin.call("POST", "/api/projects/", json=fields)["id"]


def only_file(admin, project):
    query = {"project": project, "resolve_uri": "false", "include": "id,data"}
    [task] = admin.call("GET", "/api/tasks", params=query)["tasks"]
    [address] = task["data"].values()
    return task["id"], address


def add_storage(admin, project, kind, **fields):
    fields |= {"project": project, "use_blob_urls": True}
    storage = admin.call("POST", f"/api/storages/{kind}/", json=fields)
    admin.call("POST", f"/api/storages/{kind}/{storage['id']}/sync")
    return only_file(admin, project)


def test_uploads(label_studio, project, fetcher):
    label_studio.admin.call("POST", f"/api/projects/{project}/import", files={"file": (NAME, PNG)})
    task, address = only_file(label_studio.admin, project)
    bare = address[address.index("upload/") :]
    addresses = [address, bare, f"/tools/ls/data/{bare}", f"{address}.gone", "/api/projects/"]
    *found, gone, api = fetcher().fetch_all([(task, each) for each in addresses])
    assert found == [PNG] * 3
    assert "may have been deleted" in str(gone)
    assert "private address" in str(api)


def test_local_files(label_studio, project, fetcher, local_files):
    folder = local_files / str(project)
    folder.mkdir()
    (folder / NAME).write_bytes(PNG)
    task, address = add_storage(label_studio.admin, project, "localfiles", path=str(folder))
    found, gone = fetcher().fetch_all([(task, address), (task, f"{address}.gone")])
    assert found == PNG
    assert "Local files source storage" in str(gone)


def test_a_bucket_whose_files_label_studio_passes_on(label_studio, project, fetcher, s3):
    bucket = {"bucket": "pictures", "s3_endpoint": s3, "presign": False, **KEYS}
    task, address = add_storage(label_studio.admin, project, "s3", **bucket)
    assert address.startswith("s3://")
    addresses = [address, f"{address}.gone", "gs://other/a.png"]
    found, gone, unknown = fetcher().fetch_all([(task, each) for each in addresses])
    assert found == PNG
    assert "check that the file exists" in str(gone)
    assert "Settings > Cloud Storage" in str(unknown)


def test_a_private_bucket_with_signed_addresses_must_be_listed(label_studio, project, fetcher, s3):
    bucket = {"bucket": "pictures", "s3_endpoint": s3, "presign": True, **KEYS}
    file = add_storage(label_studio.admin, project, "s3", **bucket)
    host = s3.removeprefix("http://")
    assert str(*fetcher().fetch_all([file])) == (
        f"{host} is a private address; to allow it, add it to LABEL_RANKER_MEDIA_HOSTS"
    )
    assert fetcher(media_hosts=host).fetch_all([file]) == [PNG]


@pytest.mark.parametrize("token", ["legacy", "a.personal.token"])
def test_a_wrong_token_is_not_blamed_on_the_file(label_studio, token):
    with pytest.raises(TokenRefused):
        Fetcher(Session(label_studio.url, token), Settings()).fetch_all([(1, "upload/1/a.png")])

"""The ways to import tasks. Each makes a project, and returns the step that saves its tasks."""

from functools import partial

CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="label" toName="text"><Choice value="a"/></Choices></View>"""
TEXTS = [f"row {number}" for number in range(200)]


def prepare_new_project(admin):
    """As Create Project does: the Import page's steps, in a draft that Save ends."""
    path = _new_project(admin, is_draft=True)
    read_upload = _upload(admin, path)

    def save():
        admin.call("PATCH", path, json={"is_draft": False})
        read_upload()

    return save


def prepare_page_import(admin):
    """As the Import page does: upload a CSV, and read it when the person presses Save."""
    return _upload(admin, _new_project(admin))


def _upload(admin, path):
    upload = {"rows.csv": ("rows.csv", "\n".join(["text", *TEXTS]))}
    reply = admin.call("POST", f"{path}/import?commit_to_project=false", files=upload)
    chosen = {"file_upload_ids": reply["file_upload_ids"], "files_as_tasks_list": True}
    return partial(admin.call, "POST", f"{path}/reimport", json=chosen)


def prepare_api_import(admin):
    tasks = [{"text": text} for text in TEXTS]
    return partial(admin.call, "POST", f"{_new_project(admin)}/import", json=tasks)


def _new_project(admin, **fields):
    fields |= {"title": "Import", "label_config": CONFIG}
    project = admin.call("POST", "/api/projects/", json=fields)
    return f"/api/projects/{project['id']}"

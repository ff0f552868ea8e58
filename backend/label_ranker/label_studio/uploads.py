"""Foresees an import by its file, which Label Studio's pages upload before anyone presses Import.

No call lists everyone's uploads. But their ids rise over all projects, so we ask for the next few.
"""

import json
import time
from collections.abc import Callable, Iterator
from typing import Any

from label_ranker.label_studio.filters import from_upload

_PATH = "/api/import/file-upload/{}"
# How far past the newest id we ask, at 13 ms each. The long step passes over a folder of images,
# and the short ones over the ids of cancelled uploads.
_ID_STEPS = (100, 1, 2, 3)
# A longer gap is crossed by listing our own account's uploads. That takes a call for each
# project, so it is rare: how rare is set by judgement.
_SECONDS_BETWEEN_LISTINGS = 300


class Uploads:
    """The files that people have uploaded for import, as `request` finds them."""

    def __init__(self, request: Callable[..., Any]) -> None:
        self._request = request
        self._newest_id = 0
        self._list_at: float | None = None

    def watch(self) -> Iterator[None]:
        """Yield while a new upload has no tasks yet, and once more, for its import to finish."""
        # Uploads carry no time, so those from before our first look count as abandoned.
        settled_id = self._find_newest() if self._list_at is None else self._newest_id
        while (upload_id := self._find_newest()) > settled_id:
            if not self._exists(upload_id) or self._has_tasks(upload_id):
                settled_id = upload_id
            yield

    def _find_newest(self) -> int:
        if self._list_at is None or time.monotonic() >= self._list_at:
            self._list_at = time.monotonic() + _SECONDS_BETWEEN_LISTINGS
            page = self._request("GET", "/api/projects/?include=id&page_size=100")
            for project in page["results"]:
                ours = self._request("GET", f"/api/projects/{project['id']}/file-uploads?all=true")
                self._newest_id = max([self._newest_id, *(upload["id"] for upload in ours)])
        while step := next((s for s in _ID_STEPS if self._exists(self._newest_id + s)), 0):
            self._newest_id += step
        return self._newest_id

    def _exists(self, upload_id: int) -> bool:
        # Each 404 to a GET would put a traceback in Label Studio's log.
        return "actions" in (self._request("OPTIONS", _PATH.format(upload_id)) or {})

    def _has_tasks(self, upload_id: int) -> bool:
        file = self._request("GET", _PATH.format(upload_id))["file"]  # upload/PROJECT/NAME
        query = json.dumps({"filters": {"conjunction": "and", "items": [from_upload(file)]}})
        params = {"project": file.split("/")[1], "query": query, "include": "id", "page_size": 1}
        return bool(
            self._request("GET", "/api/tasks/", params=params | {"review": "true"})["total"]
        )

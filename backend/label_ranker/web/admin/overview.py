"""Lists all of Label Studio's projects, connected or not, for the first page and the API."""

import time
from concurrent.futures import Future, ThreadPoolExecutor, wait

from pydantic import BaseModel

from label_ranker.errors import Problem
from label_ranker.insights.status import Status, all_statuses
from label_ranker.projects.leftovers import LeftoverStatus, all_left
from label_ranker.projects.parking import parked_for
from label_ranker.runtime.service import Service

# How long to wait for Label Studio, by judgement: long only while there is no earlier answer.
_FIRST_WAIT_SECONDS = 5.0
_LATER_WAIT_SECONDS = 0.15


class ListedProject(BaseModel):
    """One project in the list."""

    project_id: int
    title: str
    status: Status | None  # None if it is not connected.
    left: LeftoverStatus | None  # What a disconnect has left, while that waits to be deleted.


class Overview(BaseModel):
    """The list of projects. With an `error`, those that are not connected are as last seen."""

    error: str | None
    projects: list[ListedProject]


class ProjectLister:
    """Asks Label Studio for its projects in the background, and remembers the last answer."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._background = ThreadPoolExecutor()
        self._listing: Future[None] | None = None
        self._titles: dict[int, str] = {}
        self._listing_error: str | None = "Label Studio has not answered yet."

    def overview(self) -> Overview:
        """List the projects. It hardly waits for Label Studio, as it matters most in an outage."""
        patience = _LATER_WAIT_SECONDS if self._listing else _FIRST_WAIT_SECONDS
        if self._listing is None or self._listing.done():
            self._listing = self._background.submit(self._list_projects)
        deadline = time.monotonic() + patience
        statuses = {
            status.project_id: status
            for status in all_statuses(self._service.store, self._service.shared)
        }
        wait([self._listing], max(deadline - time.monotonic(), 0))
        titles = self._titles | {project_id: each.title for project_id, each in statuses.items()}
        order = sorted(titles, key=lambda project_id: (project_id not in statuses, -project_id))
        left = {each.project_id: each for each in all_left(self._service)}
        projects = [
            ListedProject(project_id=i, title=titles[i], status=statuses.get(i), left=left.get(i))
            for i in order
            if not parked_for(titles[i])
        ]
        return Overview(error=self._listing_error, projects=projects)

    def _list_projects(self) -> None:
        try:
            self._titles, self._listing_error = self._service.label_studio.project_titles(), None
        except Problem as problem:
            self._listing_error = str(problem)

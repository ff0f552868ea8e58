"""Wakes each of a worker's projects now and then, in case webhooks fail."""

import time
from collections.abc import Collection

from label_ranker.runtime.job_queue import JobQueue
from label_ranker.store.tables import Project

# The wait grows to this share of the time since a project last changed, up to the most slowdown.
_SHARE_OF_IDLE_TIME = 0.2
_MOST_SLOWDOWN = 6


class Poller:
    def __init__(self, rounds: JobQueue, usual_seconds: float) -> None:
        self._rounds, self._usual = rounds, usual_seconds
        self._polled_at: dict[int, float] = {}

    def poll(self, projects: list[Project], others: Collection[int]) -> None:
        """One that was not among them last time is woken at once: its worker may have died."""
        usual = self._usual
        waits = dict.fromkeys(others, usual) | {each.id: _wait(each, usual) for each in projects}
        self._polled_at = {project_id: self._polled_at.get(project_id, 0) for project_id in waits}
        for project_id, wait in waits.items():
            if time.time() - self._polled_at[project_id] >= wait:
                self._rounds.revive(project_id)
                self._polled_at[project_id] = time.time()


def _wait(project: Project, usual: float) -> float:
    idle = time.time() - max(project.changed_at, project.connected_at, project.published_at or 0)
    return min(max(usual, _SHARE_OF_IDLE_TIME * idle), _MOST_SLOWDOWN * usual)

"""Wakes each of a worker's projects now and then, in case webhooks fail."""

import time
from collections.abc import Collection

from label_ranker.runtime.job_queue import JobQueue
from label_ranker.store.tables import Project

# An idle project is polled less often. Both were set by judgement.
_SHARE_OF_IDLE_TIME = 0.2  # The wait grows to this share of the time since the last change,
_MOST_SLOWDOWN = 6  # but to no more than this many usual waits.


class Poller:
    """Remembers when each project was last woken."""

    def __init__(self, rounds: JobQueue, usual_seconds: float) -> None:
        self._rounds, self._usual = rounds, usual_seconds
        self._polled_at: dict[int, float] = {}

    def poll(self, projects: list[Project], others: Collection[int]) -> None:
        """Wake the projects that are due. A new one is due at once: its worker may have died."""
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

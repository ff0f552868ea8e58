"""The worker's prepared rankers. Supply jobs replace them while rounds use them."""

import time
from collections.abc import Collection

from label_ranker.features.pipeline import Features
from label_ranker.learning.learner import Ranker
from label_ranker.store.tables import Project

_RETRY_SECONDS = 3600


class ProjectRanker(Ranker):
    """Knows which state of its project it was built from."""

    def __init__(self, project: Project, features: Features, is_complete: bool) -> None:
        super().__init__(features, project.config, project.options)
        self.data_version = project.data_version
        self.is_complete, self.likeness_note = is_complete, features.likeness_note
        self._connected_at = project.connected_at
        self._admins_retrain = project.retrain_by_admin

    def suits(self, project: Project) -> bool:
        """Whether it may go on ranking. A change to any option that bears on the order says no."""
        is_same = (self._connected_at, self._config) == (project.connected_at, project.config)
        return is_same and self._options.ranks_like(project.options)

    def is_current(self, project: Project) -> bool:
        has_all = self.is_complete and self.data_version == project.data_version
        return has_all and not self.should_retry(project)

    def should_retry(self, project: Project) -> bool:
        """Whether the files that could not be read get another chance."""
        is_asked = project.retrain_by_admin != self._admins_retrain
        return bool(self.faults) and (is_asked or time.time() - self.built_at > _RETRY_SECONDS)


class Rankers:
    def __init__(self) -> None:
        self._by_project: dict[int, ProjectRanker] = {}

    def get(self, project: Project) -> ProjectRanker | None:
        ranker = self._by_project.get(project.id)
        return ranker if ranker and ranker.suits(project) else None

    def put(self, project_id: int, ranker: ProjectRanker) -> None:
        self._by_project[project_id] = ranker

    def keep_only(self, project_ids: Collection[int]) -> None:
        for project_id in set(self._by_project) - set(project_ids):
            del self._by_project[project_id]

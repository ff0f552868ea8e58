"""The worker's learner for each project. The supply job builds it, and rounds rank with it."""

import time
from collections.abc import Collection, Sequence
from typing import Any, Self

import numpy as np

from label_ranker.features.cache import Cache
from label_ranker.features.pipeline import Encoded, Features, Pipeline
from label_ranker.learning.learner import Learner
from label_ranker.options.table import Stale
from label_ranker.store import Store
from label_ranker.store.slots import Slots
from label_ranker.store.tables import Project
from ranked_batch.progress.random_share import with_random_share

# Files that could not be read are tried again after this, when a host may be back; by judgement.
_RETRY_SECONDS = 3600
_LOOK_BACK = 400  # The random share is kept over so many of the latest tasks; set by judgement.
Picks = dict[int, bool]  # Task ids in order, and whether each was drawn at random.


def encode_project(pipeline: Pipeline, store: Store, project: Project, cache: Cache) -> Encoded:
    """Encode a project's stored tasks, for as long as the cache allows."""
    tasks = store.tasks(project.id)
    shown = tasks.shown_values()
    return pipeline.encode(shown, tasks.attachments, project.config, project.options, cache)


class ProjectLearner(Learner):
    """A live project's learner, which knows the state of the project that it was built from."""

    built_from: Project
    built_at: float
    is_complete: bool  # Whether every task was read and encoded.
    likeness_note: str | None  # Why many tasks cannot be told apart.
    shuffled_ids: list[int]  # The order in which tasks are drawn at random.

    @classmethod
    def of(
        cls,
        project: Project,
        features: Features,
        *,
        is_complete: bool,
        likeness_note: str | None = None,
    ) -> Self:
        """Build the learner of a project as it stands."""
        learner = cls.from_features(features, project.config, project.options)
        task_ids = features.task_ids
        learner.models.may_fall_back = True
        learner.built_from, learner.built_at = project, time.time()
        learner.is_complete, learner.likeness_note = is_complete, likeness_note
        # Shuffled anew for each pool: in an old order, new tasks would get every draw for a while.
        lots = np.random.default_rng((len(task_ids), int(task_ids.max(initial=0))))
        learner.shuffled_ids = lots.permutation(task_ids).tolist()
        return learner

    @property
    def random_share(self) -> float:
        """The share of tasks to serve at random. With no model to test, every task is ranked."""
        return self.options.random_share if self.config.learnt else 0.0

    def mix_in_randoms(
        self, slots: Slots, ranked: list[int], *, ahead: Sequence[int], barred: Collection[int] = ()
    ) -> Picks:
        """Mix random tasks into `ranked`. `ahead` are the open tasks that go first, in order."""
        if not self.random_share:
            return dict.fromkeys(ranked, False)
        earlier = [*list(self.snapshot.by_task)[-_LOOK_BACK:], *ahead][-_LOOK_BACK:]
        is_random = {slot.task_id: slot.is_random for slot in slots.of_tasks(earlier)}
        drawn = [is_random[task_id] for task_id in earlier if task_id in is_random]
        not_free = {*ahead, *barred, *self.snapshot.closed, *self.snapshot.by_task}
        free = (task_id for task_id in self.shuffled_ids if task_id not in not_free)
        return dict(with_random_share(ranked, free, self.random_share, earlier=drawn))

    def stale_for(self, project: Project) -> Stale:
        """Tell what the project's config and options have made stale since this was built."""
        if (self.built_from.connected_at, self.config) != (project.connected_at, project.config):
            return Stale.TASKS
        return project.options.stale_since(self.options)

    def is_current(self, project: Project) -> bool:
        """Tell whether it has features of all the project's tasks as they are now."""
        has_all = self.is_complete and self.built_from.data_version == project.data_version
        return has_all and not self.should_retry(project)

    def should_retry(self, project: Project) -> bool:
        """Tell whether the files that could not be read get another chance."""
        is_asked = project.retrain.by_admin != self.built_from.retrain.by_admin
        is_due = is_asked or time.time() - self.built_at > _RETRY_SECONDS
        return bool(self.features.faults) and is_due

    def prelabels(self, picks: Picks) -> dict[int, list[Any]]:
        """Give the model's answers as results, and none for random tasks, which are to test it."""
        results: dict[int, list[Any]] = {task_id: [] for task_id in picks}
        ranked = [task_id for task_id, is_random in picks.items() if not is_random]
        for task_id, guesses in self.guesses(ranked).items():
            labels = {question: guess.label for question, guess in guesses.items()}
            results[task_id] = self.config.result(labels, self.features.texts_of(task_id))
        return results

    def save_prelabels(self, store: Store, picks: Picks) -> None:
        """Have the forms of these tasks start from the model's answers, if the admin wants that."""
        if self.options.prelabel:
            store.prelabels(self.built_from.id).save_guesses(self.prelabels(picks))


class LearnerCache:
    """The learners of one worker's projects."""

    def __init__(self) -> None:
        self._by_project: dict[int, ProjectLearner] = {}

    def get(self, project: Project, may_lack: Stale = Stale.NOTHING) -> ProjectLearner | None:
        """Give the project's learner, unless more of it is stale than it `may_lack`."""
        learner = self._by_project.get(project.id)
        return learner if learner and learner.stale_for(project) <= may_lack else None

    def put(self, learner: ProjectLearner) -> None:
        """Make this its project's learner."""
        self._by_project[learner.built_from.id] = learner

    def keep_only(self, project_ids: Collection[int]) -> None:
        """Free the learners of all other projects."""
        for project_id in set(self._by_project) - set(project_ids):
            del self._by_project[project_id]

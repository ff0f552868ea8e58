"""What people have done in a project so far."""

from collections import defaultdict
from functools import cache, cached_property

from label_ranker.labelling.answers import GivenAnswer, rulings_by_task
from label_ranker.labelling.consensus import Agreed, Training
from label_ranker.labelling.form_consensus import Verdicts
from label_ranker.labelling.questions import Question
from label_ranker.store import Store
from label_ranker.store.tables import Project

# With this many people's skips, a task is taken to be one that everyone skips.
SKIPS_THAT_SHUN = 2


class Work:
    """A snapshot of the answers. The rest is worked out when first asked for."""

    def __init__(self, store: Store, project: Project) -> None:
        self._store, self._project_id = store, project.id
        self.config = project.config
        self.questions = self.config.questions
        self.answers = store.tasks(project.id).answers()
        self.closed = store.tasks(project.id).closed_ids()

    @cached_property
    def answered(self) -> set[int]:
        """The tasks that people have answered. A machine's label does not count."""
        return {answer.task_id for answer in self.answers if answer.is_by_people}

    @cached_property
    def ruled(self) -> set[int]:
        """The tasks on which a reviewer has settled every question that is shown."""
        return {
            task_id
            for task_id, labels in rulings_by_task(self.answers).items()
            if all(q.name in labels or not self.config.is_shown(q, labels) for q in self.questions)
        }

    @cached_property
    def scores(self) -> dict[int, float]:
        return self._store.tasks(self._project_id).scores()

    @cached_property
    def by_task(self) -> dict[int, list[GivenAnswer]]:
        by_task = defaultdict(list)
        for answer in self.answers:
            by_task[answer.task_id].append(answer)
        return dict(by_task)

    @cached_property
    def skipped(self) -> set[int]:
        return {answer.task_id for answer in self.answers if answer.is_skip}

    @cached_property
    def shunned(self) -> set[int]:
        return {
            task_id
            for task_id in self.skipped
            if len({a.annotator for a in self.by_task[task_id] if a.is_skip}) >= SKIPS_THAT_SHUN
        }

    def agreed(self, question: Question) -> Agreed:
        """With the model's opinions, as of the last review."""
        return self._verdicts.agreed(question)

    def training(self, question: Question) -> Training:
        return self._verdicts.training(question)

    @cached_property
    def _verdicts(self) -> Verdicts:
        # Through no reference to `self`, so that a snapshot is freed as soon as it is dropped.
        opinions = cache(self._store.reviews(self._project_id).opinions)
        return Verdicts(self.answers, self.config, lambda q: {"opinions": opinions().get(q.name)})

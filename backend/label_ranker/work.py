"""What people have done in a project so far."""

from collections import defaultdict
from functools import cached_property

from label_ranker.labelling.questions import Question
from label_ranker.store import Store
from label_ranker.store.tables import Project
from label_ranker.votes import Agreed, GivenAnswer, Training

# With this many people's skips, a task is taken to be one that everyone skips.
SKIPS_THAT_SHUN = 2


class Work:
    """A snapshot of the answers. The rest is worked out when first asked for."""

    def __init__(self, store: Store, project: Project) -> None:
        self._store, self._project_id = store, project.id
        self.questions = project.config.questions
        self.answers = store.tasks(project.id).answers()
        self.closed = store.tasks(project.id).closed_ids()
        self._agreed: dict[Question, Agreed] = {}

    @cached_property
    def answered(self) -> set[int]:
        return {answer.task_id for answer in self.answers if not answer.is_skip}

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
        if question not in self._agreed:
            opinions = self._opinions.get(question.name)
            self._agreed[question] = Agreed(self.answers, question, opinions=opinions)
        return self._agreed[question]

    def training(self, question: Question) -> Training:
        votes = [answer for answer in self.answers if question.name in answer.labels]
        labels = {vote.task_id: vote.labels[question.name] for vote in votes}
        if len(labels) == len(votes):
            # Only the model could doubt a lone vote, and it learns most from what surprises it.
            return Training(labels, None)
        return self.agreed(question).training

    @cached_property
    def _opinions(self) -> dict[str, dict[int, dict[str, float]]]:
        return self._store.reviews(self._project_id).opinions()

"""What people have done with a pool of tasks, at one moment."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from label_ranker.labelling.annotations import ReadAnnotation, rulings_by_task, without_unasked
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.form_consensus import FormConsensus
from label_ranker.questions import Label

# A task that so many people skip is shunned: taken to be one that all will. One skip may be chance.
SKIPS_THAT_SHUN = 2


@dataclass
class LabelSnapshot:
    """All of a project's annotations, oldest first, and what follows from them when asked."""

    config: LabellingConfig
    annotations: list[ReadAnnotation]
    closed: set[int] = field(default_factory=set)  # The tasks that Label Studio serves no more.
    read_scores: Callable[[], Mapping[int, float]] = dict
    read_opinions: Callable[[], Mapping[str, Any]] = dict

    def __post_init__(self) -> None:
        self.annotations = without_unasked(self.annotations, self.config)

    @classmethod
    def of_labels(
        cls,
        config: LabellingConfig,
        labels: Mapping[int, dict[str, Label]],
        skipped: Iterable[int] = (),
    ) -> LabelSnapshot:
        """Make the snapshot in which one person gave these labels, by task and question."""
        given = [*labels.items(), *((task_id, {}) for task_id in skipped)]
        return cls(config, [ReadAnnotation(i, i, 1, 1, own, not own, 0.0) for i, own in given])

    @cached_property
    def answered(self) -> set[int]:
        """The tasks that people have answered. A machine's label does not count."""
        return {each.task_id for each in self.annotations if each.is_by_people}

    @cached_property
    def ruled(self) -> set[int]:
        """The tasks on which a reviewer has settled every question that is shown."""
        config = self.config
        return {
            task_id
            for task_id, labels in rulings_by_task(self.annotations).items()
            if all(q.name in labels or not config.is_shown(q, labels) for q in config.questions)
        }

    @cached_property
    def scores(self) -> Mapping[int, float]:
        """Another model's confidence in open tasks, if the form has work that ours cannot judge."""
        return self.read_scores() if self.config.takes_scores else {}

    @cached_property
    def by_task(self) -> dict[int, list[ReadAnnotation]]:
        """The annotations of each task that has any, skips included."""
        by_task = defaultdict(list)
        for each in self.annotations:
            by_task[each.task_id].append(each)
        return dict(by_task)

    @cached_property
    def shunned(self) -> set[int]:
        """The tasks that several people have skipped."""
        skips = {(a.task_id, a.annotator) for a in self.annotations if a.is_skip}
        people = Counter(task_id for task_id, _ in skips)
        return {task_id for task_id, count in people.items() if count >= SKIPS_THAT_SHUN}

    @cached_property
    def form(self) -> FormConsensus:
        """The consensus on all questions, with the model's opinions as they were last formed."""
        # Through no reference to `self`, so that a snapshot is freed as soon as it is dropped.
        opinions = cache(self.read_opinions)
        return FormConsensus(
            self.annotations, self.config, lambda q: {"opinions": opinions().get(q.name)}
        )

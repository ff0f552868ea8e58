"""Decides which tasks are open for how many people. It reads nothing and writes nothing."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from label_ranker.label_studio.payloads import SKIPS_FINISH, SKIPS_GO_TO_OTHERS
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.origins import AT_WORK, COPIES, TRUTHS, Origin
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.options.extra_params import Voting
from label_ranker.store.tasks import Openness
from ranked_batch import worth_another_vote

# Someone who has not answered for this long is no longer waited for. It outlasts a night.
AWAY_SECONDS = 24 * 3600


@dataclass
class Overlaps:
    """Compares how far each task is open with how many votes it should still get."""

    voting: Voting
    snapshot: LabelSnapshot
    now: Mapping[int, Openness]  # Of the answered tasks, and of those that are served next.
    skip_queue: str
    most_votes: int
    has_new_tasks: bool

    def changes(self) -> Iterator[tuple[int, Openness]]:
        """Yield each task that differs from what we want, the most urgent first."""
        for task_id in {**self._worth_asking, **self.now}:
            if task_id in self.now and (wanted := self._wanted(task_id)) != self.now[task_id]:
                yield task_id, wanted

    def _wanted(self, task_id: int) -> Openness:
        people = self._people(task_id)
        required = self.voting.own_overlaps.get(task_id, self.voting.maximum)
        lacking = self._lacking(task_id, required)
        if self.voting.maximum > 1 and task_id in self.snapshot.shunned:
            # With several votes a task, those with any annotation come first, whatever we ask.
            lacking = 0
        elif lacking <= 0 and self.voting.votes == "adaptive":
            is_asked = task_id in self._worth_asking or self._is_waiting(task_id)
            lacking = int(is_asked and self._may_ask(task_id))
        if lacking > 0:
            return Openness((self._votes_taken(task_id) if people else 0) + lacking, is_open=True)
        return Openness(max(1, min(self.now[task_id].overlap, people)), is_open=False)

    def _lacking(self, task_id: int, required: int) -> int:
        """How many more votes a task needs to have `required`."""
        if self._was_finished(task_id) or task_id in self.snapshot.ruled:
            return 0
        finishing = self._finishing(task_id)
        votes = [a for a in finishing if a.origin not in (*COPIES, Origin.DECISION)]
        if not votes and self._people(task_id) >= required:
            # The admin has finished it with a machine's label, and would not pay to have it redone.
            return 0
        return required - len({each.author or -each.id for each in votes})

    def _annotations(self, task_id: int) -> list[ReadAnnotation]:
        return self.snapshot.by_task.get(task_id, [])

    def _finishing(self, task_id: int) -> list[ReadAnnotation]:
        counts_skips = self.skip_queue == SKIPS_FINISH
        return [each for each in self._annotations(task_id) if counts_skips or not each.is_skip]

    def _people(self, task_id: int) -> int:
        """Count who has answered. Label Studio finishes a task when this reaches its overlap."""
        return len({each.annotator for each in self._finishing(task_id)})

    def _votes_taken(self, task_id: int) -> int:
        """Count its annotations. Label Studio stops serving it when this reaches its overlap."""
        counts_skips = self.skip_queue != SKIPS_GO_TO_OTHERS
        return sum(counts_skips or not each.is_skip for each in self._annotations(task_id))

    def _is_waiting(self, task_id: int) -> bool:
        return task_id in self.now and self.now[task_id].overlap > self._votes_taken(task_id)

    def _was_finished(self, task_id: int) -> bool:
        is_old = any(a.id <= self.voting.last_old_answer for a in self._finishing(task_id))
        return is_old and task_id not in self._unfinished

    def _may_ask(self, task_id: int) -> bool:
        annotations = self._annotations(task_id)
        return (
            not self._was_finished(task_id)
            and task_id not in self.snapshot.shunned
            and task_id not in self.snapshot.ruled
            and not any(each.origin in TRUTHS for each in annotations)
            and len({a.author or -a.id for a in annotations if a.is_by_people}) < self.most_votes
            and not self._voters <= {each.annotator for each in annotations}
        )

    @cached_property
    def _unfinished(self) -> set[int]:
        return set(self.voting.unfinished)

    @cached_property
    def _voters(self) -> set[int | None]:
        """The people whose vote is worth waiting for."""
        since = time.time() - AWAY_SECONDS
        recent = (each for each in self.snapshot.annotations if each.given_at > since)
        present = {each.author for each in recent if each.origin in AT_WORK}
        judged = (
            self.snapshot.form.consensus(question).found.annotators
            for question in self.snapshot.config.questions
        )
        spammers = {person for each in judged for person in each if each[person].is_spammer}
        return present - {None, *spammers}

    @cached_property
    def _worth_asking(self) -> dict[int, None]:
        if self.voting.votes != "adaptive":
            return {}
        askable = set(filter(self._may_ask, self.snapshot.answered))
        waiting = set(filter(self._is_waiting, self.snapshot.by_task))
        tasks: list[int] = []
        for question in self.snapshot.config.questions:
            found = self.snapshot.form.consensus(question).found
            # The model may yet vouch for a label that it has not seen, and there is other work.
            ready = (self.has_new_tasks and found.judged_by_model) or found.labels
            tasks += worth_another_vote(
                found,
                most=self.most_votes,
                has_new_tasks=self.has_new_tasks,
                among=askable.intersection(ready),
                asked=waiting.union(tasks),
            )
        return dict.fromkeys(tasks)

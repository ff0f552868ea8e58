"""What `consensus` returns."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, Rows
from ranked_batch.crowd.annotators import Annotator, describe_annotators, krippendorff_alpha
from ranked_batch.crowd.opinions import as_mapping
from ranked_batch.crowd.question import Verdicts, VotedQuestion
from ranked_batch.crowd.suspects import find_suspects
from ranked_batch.crowd.votes import UNKNOWN, Votes
from ranked_batch.process_settings import one_core

# A label is listed as likely wrong only if there is another to suggest, with this chance at least.
# Otherwise every task with many spans would be, as some span or other is usually amiss.
LEAST_RIVAL_CHANCE = 0.25  # Set by judgement.


class Doubtful(NamedTuple):
    """A task, its label, and the likeliest other label."""

    task: Any
    label: Any
    confidence: float
    rival: Any
    rival_confidence: float


class ModelView(NamedTuple):
    """The tasks that a model has an opinion of, and its probabilities for all tasks and classes."""

    tasks: Rows
    table: Floats
    scores: Floats


class Consensus:
    """One label for each task, and what else the votes show, which is worked out when asked."""

    def __init__(
        self,
        votes: Votes,
        verdicts: Verdicts,
        question: VotedQuestion | None = None,
        model: ModelView | None = None,
    ) -> None:
        self.votes = votes
        self.verdicts, self._question, self._model = verdicts, question, model
        self.labels: dict[Any, Any] = dict(zip(votes.task_names, verdicts.labels, strict=True))

    def __repr__(self) -> str:
        return f"<Consensus of {len(self.votes.tasks):,} votes on {len(self.labels):,} tasks>"

    @cached_property
    def confidences(self) -> dict[Any, float]:
        """The chance that each label is right."""
        return dict(zip(self.labels, self.verdicts.confidences.tolist(), strict=True))

    @cached_property
    def annotators(self) -> dict[Any, Annotator]:
        """Each worker's record, by name."""
        if self._question and len(self.votes.tasks):
            return describe_annotators(self.votes, self._question, self.verdicts.labels)
        workers = self.votes.workers
        counts = zip(np.bincount(workers), np.bincount(workers, self.votes.is_checked), strict=True)
        return {
            name: Annotator(int(count), int(checked), None, None, False, [])
            for name, (count, checked) in zip(self.votes.worker_names, counts, strict=True)
        }

    @cached_property
    def agreement(self) -> float | None:
        """Krippendorff's alpha: 1 if the votes on each task agree, 0 if only by chance."""
        return krippendorff_alpha(self.votes)

    @cached_property
    def disputed(self) -> list[Doubtful]:
        """Tasks whose votes differ, the least sure first."""
        return self._least_sure_first(self.votes.is_split & (self.votes.truth == UNKNOWN))

    @cached_property
    def likely_wrong(self) -> list[Doubtful]:
        """Tasks whose votes agree but are likelier wrong than right, the least sure first."""
        is_listed = ~self.votes.is_split & (self.verdicts.rival_chances >= LEAST_RIVAL_CHANCE)
        if self._question is None or not is_listed.any():
            return []
        with one_core():
            scores = self._model.scores if self._model else np.zeros_like(self._question.table())
            return self._least_sure_first(is_listed & find_suspects(self._question, scores))

    @cached_property
    def opinions(self) -> dict[Any, dict[Any, float]]:
        """The model's probabilities. Pass them to a later call, to save learning from features."""
        if self._model is None:
            return {}
        return as_mapping(self.votes, self._model.table, self._model.tasks)

    @property
    def judged_by_model(self) -> list[Any]:
        """The tasks that the model has an opinion of."""
        tasks = self._model.tasks.tolist() if self._model else []
        return [self.votes.task_names[task] for task in tasks]

    @cached_property
    def model_doubt(self) -> float:
        """How often the model expects to be wrong on such tasks as these; 0 with no model."""
        if self._model is None or not len(self._model.tasks):
            return 0.0
        table = self._model.table[self._model.tasks]
        if self.votes.is_multi_label:
            return float(1 - np.maximum(table, 1 - table).prod(axis=1).mean())
        return float(1 - table.max(axis=1).mean())

    def _least_sure_first(self, is_listed: Any) -> list[Doubtful]:
        labels, confidences, rivals, rival_chances, _ = self.verdicts
        tasks = np.flatnonzero(is_listed)
        return [
            Doubtful(
                self.votes.task_names[task],
                labels[task],
                float(confidences[task]),
                rivals[task],
                float(rival_chances[task]),
            )
            for task in tasks[np.argsort(confidences[tasks], kind="stable")].tolist()
        ]

"""A question whose answer is a set of classes."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import betainc, expit, logit

from ranked_batch.arrays import Floats, Rows
from ranked_batch.crowd.annotators import SPAM_CERTAINTY, spam_line
from ranked_batch.crowd.correlation import vote_discounts
from ranked_batch.crowd.opinions import most_against
from ranked_batch.crowd.question import LEAST_PROBABILITY, Grades, Verdicts, VotedQuestion
from ranked_batch.crowd.sets.choosing import Chooser, as_sets
from ranked_batch.crowd.sets.inference import SetInference, infer
from ranked_batch.crowd.sets.layout import VoteLayout
from ranked_batch.crowd.sets.posterior import Posterior
from ranked_batch.crowd.sets.prior import Frequencies, Prior
from ranked_batch.crowd.votes import Votes

# A model's dissents on several classes multiply, and come out too bold. With this part of its
# scores, over half of the suspects were wrong on simulated annotators of goemotions' texts.
DISSENT_TRUST = 0.75
NEARLY_SURE = 1 - 1e-9  # Keeps odds finite.


class MultipleChoice(VotedQuestion):
    """A `VotedQuestion` on which each vote ticks any number of classes."""

    def __init__(
        self, votes: Votes, inferred: tuple[VoteLayout, SetInference] | None = None
    ) -> None:
        self._votes = votes
        self._usual = Frequencies(votes)
        if inferred is None:
            layout = VoteLayout(votes)
            prior = Prior(layout, self._usual)
            inferred = layout, infer(layout, prior, votes.is_checked)
        self._layout, self._found = inferred

    def table(self) -> Floats:
        """Each class's chance of being in each task's set."""
        layout = self._layout
        table = np.zeros((layout.task_count, layout.class_count), np.float32)
        table[layout.cell_tasks, layout.cell_classes] = self._found.posterior.with_truth()[1]
        return table

    def as_scores(self, table: Floats, shares: Floats) -> Floats:
        """Turn probabilities into each class's log odds, less those of its share."""
        table = table.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        return np.asarray(np.nan_to_num(logit(table) - logit(shares)))

    def as_probabilities(self, scores: Floats, shares: Floats) -> Floats:
        """Turn scores back into each class's own probability."""
        return np.asarray(expit(scores + logit(shares)))

    def fit(self, tasks: Rows, scores: Floats, care: float) -> Callable[[float], float]:
        """The log likelihood of these tasks' votes, as a function of the scores' scale."""
        layout, people = VoteLayout(self._votes, tasks), self._found.people.with_care(care)
        some = scores[tasks]
        return lambda scale: Posterior(
            layout, people, self._prior(layout, scale * some)
        ).log_likelihood()

    def with_model(self, scores: Floats) -> MultipleChoice:
        """Infer again, with the model's scores in the prior of each class."""
        votes, layout = self._votes, self._layout
        prior = self._prior(layout, scores)
        if votes.is_partly_checked:
            found = infer(layout, prior, np.ones_like(votes.is_checked))
            if found.chances_right(layout).sum() > self._found.chances_right(layout).sum():
                return MultipleChoice(votes, (layout, found))
        return MultipleChoice(votes, (layout, infer(layout, prior, votes.is_checked)))

    def verdicts(self) -> Verdicts:
        """Each task's likeliest set and its rival, with their chances."""
        votes, layout = self._votes, self._layout
        label, rival = Chooser(votes, layout, self._found).label_and_rival()
        labels, rivals = (as_sets(each.ticks, votes.class_names) for each in (label, rival))
        of_truth = np.zeros(layout.task_count)
        of_truth[layout.known_tasks] = self._found.posterior.candidates[layout.true_candidates]
        doubts = (1 - label.chances).clip(min=1 - NEARLY_SURE)

        def chance_of_truth(tasks: Rows, discounts: Floats) -> Floats:
            confidences = _discounted(label.chances[tasks], discounts)
            is_right = of_truth[tasks] == label.chances[tasks]
            return np.where(is_right, confidences, 1 - confidences)

        confidences = _discounted(label.chances, vote_discounts(votes, chance_of_truth))
        for task in layout.known_tasks.tolist():
            labels[task] = votes.answer_names[votes.truth[task]]
        confidences[layout.known_tasks], doubts[layout.known_tasks] = 1, 0
        rivals_part = rival.chances / np.maximum(doubts, rival.chances + 1 - NEARLY_SURE)
        return Verdicts(labels, confidences, rivals, rivals_part * (1 - confidences), doubts)

    def doubts(self, scores: Floats, care: float) -> Floats:
        """For each task, the chance that no voter gave its true set."""
        layout, people = self._layout, self._found.people.with_care(care)
        posterior = Posterior(layout, people, self._prior(layout, DISSENT_TRUST * scores))
        return 1 - layout.sum_candidates_by_task(posterior.candidates)

    def grades(self) -> Grades:
        """The chance that each vote is right, which it is only if its whole set is."""
        votes, layout, is_counted = self._votes, self._layout, self._found.is_counted
        right = self._found.chances_right(layout)
        as_truth = np.bincount(layout.candidate_answers, self._found.posterior.with_truth()[0])
        # A vote's own task would make every answer look lucky in a small project.
        elsewhere = (as_truth[votes.answers] - right).clip(min=0) / layout.task_count
        return Grades(is_counted, right, elsewhere.clip(min=LEAST_PROBABILITY))

    def guessers(self) -> Any:
        """Find the spammers, by Cohen's kappa between a worker's ticks and the true classes.

        Whole sets would not do: with ten spans a task, even a careful worker seldom has them all.
        """
        layout, is_counted = self._layout, self._found.is_counted
        _, cells, unticked = self._found.posterior.with_truth()
        shares = np.bincount(layout.cell_classes, cells, layout.class_count) / layout.task_count
        by_luck = shares[layout.tick_classes]
        sizes = (layout.sum_cells_by_task(cells) + unticked)[layout.vote_tasks]
        leads = 2 * layout.sum_ticks_by_vote(cells[layout.tick_cells] - by_luck)
        greatest = sizes + layout.sum_ticks_by_vote(1 - 2 * by_luck)
        # A task with no class says nothing of how well a worker finds them.
        lead, most, trials = (
            layout.sum_votes_by_worker(values * is_counted)
            for values in (leads, greatest, sizes.clip(max=1))
        )
        kappas = (lead / most.clip(min=1e-9)).clip(0, 1)
        line = spam_line(kappas, trials)
        return betainc(1 + trials * kappas, 1 + trials * (1 - kappas), line) >= SPAM_CERTAINTY

    @cached_property
    def _least_scores(self) -> Floats:
        return -most_against(self.table().sum(axis=0))

    def _prior(self, layout: VoteLayout, scores: Floats) -> Prior:
        return Prior(layout, self._usual, np.maximum(scores, self._least_scores))


def _discounted(chances: Floats, discounts: Floats) -> Floats:
    """Votes that err together make a likely set less sure, but no unlikely one likelier."""
    discounted = expit(logit(chances.clip(max=NEARLY_SURE)) / discounts)
    return np.asarray(np.minimum(chances, discounted))

"""The chance of every set of classes for each task, given how each worker votes.

A worker either knows the whole answer, or slips: then they overlook each true class with some
chance, and tick others at random. That covers people who pick a wrong answer outright, and people
who get each span or tag right or wrong on its own.

If everybody slipped, the classes are independent. A set that somebody gave has the further chance
that they knew it. So the sum over all sets needs no listing of them.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from ranked_batch.arrays import Floats
from ranked_batch.crowd.sets.layout import VoteLayout
from ranked_batch.crowd.sets.prior import Prior, log_total


class People(NamedTuple):
    """How each worker votes."""

    skills: Floats  # The chance that they know the whole answer. When they do not:
    misses: Floats  # the chance that they overlook a true class,
    strays: Floats  # and how many classes they tick at random.
    habits: Floats  # Workers by classes: how those ticks are shared.
    # The chance that a slip which comes out empty is not made again. A form may need an answer.
    keeps_empty: float

    def with_care(self, care: float) -> People:
        """The same workers if they were more careful, or less, as `VotedQuestion` explains."""
        return self._replace(skills=(1 - abs(care)) * self.skills + max(care, 0))


class Posterior:
    """The chance of each set and each class given the votes, leaving the truth aside."""

    def __init__(self, layout: VoteLayout, people: People, prior: Prior) -> None:
        self._layout, self._prior = layout, prior
        skills, misses, strays = (values[layout.vote_workers] for values in people[:3])
        self.stray_rates = (
            people.strays[layout.tick_workers]
            * people.habits[layout.tick_workers, layout.tick_classes]
        )
        # The chance of each tick in a slip, if its class is false and if it is true.
        self.if_false = -np.expm1(-self.stray_rates)
        self.if_true = 1 - misses[layout.tick_votes] * (1 - self.if_false)

        # If everybody slipped.
        self.log_all_miss = layout.sum_votes_by_task(np.log(misses))
        log_ratios = np.log(self.if_true / self.if_false / misses[layout.tick_votes])
        self.cell_log_odds = (
            prior.cells
            + self.log_all_miss[layout.cell_tasks]
            + layout.sum_ticks_by_cell(log_ratios)
        )
        all_miss = np.exp(self.log_all_miss)
        self._log_empty = prior.unticked.log_none(all_miss)
        self._log_empty -= layout.sum_cells_by_task(np.logaddexp(0, self.cell_log_odds))
        log_slipped = self._log_empty[layout.candidate_tasks]
        log_slipped += layout.sum_cells_by_candidate(self.cell_log_odds)
        log_slipped += layout.candidate_is_empty * prior.usual.log_empty_weight
        log_all_slipped = log_total(self._log_empty, prior.usual.log_empty_weight)

        self.come_out_empty = misses**prior.usual.size * np.exp(-strays)
        redone = (1 - people.keeps_empty) * self.come_out_empty
        self.redone_slips = redone / (1 - redone)  # For each vote that is a slip.
        log_slip = layout.candidate_is_empty[layout.vote_candidates] * np.log(people.keeps_empty)
        log_slip -= strays + np.log1p(-redone)

        # A vote that is right was either known, or a slip that changed nothing.
        log_harmless = log_slip + layout.sum_ticks_by_vote(np.log(self.if_true) + self.stray_rates)
        log_odds_known = np.log(skills / (1 - skills)) - log_harmless
        self.known_if_right = expit(log_odds_known)
        log_boosts = layout.sum_votes_by_candidate(np.logaddexp(0, log_odds_known))
        log_weights = log_slipped + log_boosts
        top = log_all_slipped.copy()
        np.maximum.at(top, layout.candidate_tasks, log_weights)
        weights = np.exp(log_weights - top[layout.candidate_tasks])
        known = weights * -np.expm1(-log_boosts)
        totals = np.exp(log_all_slipped - top) + layout.sum_candidates_by_task(known)

        self._log_totals = top + np.log(totals)
        slips_weight = np.exp(-self._log_totals)
        self.candidates = weights / totals[layout.candidate_tasks]
        self.cells = slips_weight[layout.cell_tasks] * expit(self.cell_log_odds)
        self.cells += layout.sum_candidates_by_cell(known / totals[layout.candidate_tasks])
        # How many true classes nobody ticked.
        self.unticked = slips_weight * prior.unticked.true_count(all_miss)
        self._log_slip_blank = np.log1p(-skills) + log_slip

    def log_likelihood(self) -> float:
        """The log of the chance that the workers would give all these votes."""
        if_empty = self._log_slip_blank.sum() + (np.log(self.if_false) + self.stray_rates).sum()
        return float(if_empty + (self._prior.log_unit - self._log_empty + self._log_totals).sum())

    def chances_unvoted(self, log_odds: Floats, is_empty: Any) -> Floats:
        """For each task, the chance of a set that nobody gave, from the sum of its log odds."""
        log_weights = self._log_empty + log_odds + is_empty * self._prior.usual.log_empty_weight
        return np.asarray(np.exp((log_weights - self._log_totals).clip(max=0)))

    def with_truth(self) -> tuple[Floats, Floats, Floats]:
        """`candidates`, `cells` and `unticked`, made certain where the truth is given."""
        layout = self._layout
        is_open = np.ones(layout.task_count, bool)
        is_open[layout.known_tasks] = False
        is_true = np.zeros(len(self.candidates))
        is_true[layout.true_candidates] = 1
        return (
            self.candidates * is_open[layout.candidate_tasks] + is_true,
            self.cells * is_open[layout.cell_tasks] + layout.sum_candidates_by_cell(is_true),
            self.unticked * is_open,
        )

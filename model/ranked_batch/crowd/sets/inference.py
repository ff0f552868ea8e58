"""Learns by EM how each worker votes on sets of classes. Everyone starts from the crowd's rates."""

from typing import Any, NamedTuple

import numpy as np

from ranked_batch.arrays import Floats
from ranked_batch.crowd.question import SKILL_PRIOR, USUAL_SKILL, blend
from ranked_batch.crowd.sets.layout import VoteLayout
from ranked_batch.crowd.sets.posterior import People, Posterior
from ranked_batch.crowd.sets.prior import Prior

# Until checks show otherwise, a slip loses half of the true classes and adds as many.
USUAL_MISS = 0.5  # Set by judgement.
# The weights of priors, chosen on simulated crowds of 3 to 100 workers.
SLIP_PRIOR = 4  # In slips, or in true classes for the misses.
HABIT_PRIOR = 10  # In stray ticks.
MOST_STEPS = 30  # Of EM. It and the tolerance are set by judgement, to bound the time.
TOLERANCE = 1e-3  # The mean change in a task's chances at which EM stops.


class SetInference(NamedTuple):
    """What EM has learnt from votes on sets: how workers vote, and the chance of each set."""

    people: People
    prior: Prior
    posterior: Posterior
    is_counted: Any  # For each vote, whether its worker is judged by it.

    def chances_right(self, layout: VoteLayout) -> Floats:
        """For each vote, the chance that its whole set is right."""
        return self.posterior.with_truth()[0][layout.vote_candidates]


def infer(layout: VoteLayout, prior: Prior, is_counted: Any) -> SetInference:
    """Learn the workers' rates and the sets' chances in turn. Only counted votes judge a worker."""
    everyone, rates = np.ones(layout.worker_count), -np.log1p(-prior.usual.shares)
    usual = People(
        skills=USUAL_SKILL * everyone,
        misses=USUAL_MISS * everyone,
        strays=USUAL_MISS * rates.sum() * everyone,
        habits=np.broadcast_to(rates / rates.sum(), (len(everyone), len(rates))),
        keeps_empty=float(np.exp(min(0, prior.usual.log_empty_weight))),
    )
    people, posterior = usual, Posterior(layout, usual, prior)
    for _ in range(MOST_STEPS):
        people = _learnt(layout, SetInference(people, prior, posterior, is_counted), usual)
        before, posterior = posterior, Posterior(layout, people, prior)
        if np.abs(posterior.candidates - before.candidates).sum() < TOLERANCE * layout.task_count:
            break
    return SetInference(people, prior, posterior, is_counted)


def _learnt(layout: VoteLayout, last: SetInference, usual: People) -> People:
    """One step: the rates that fit the slips, misses and stray ticks that `posterior` expects."""
    people, prior, posterior, is_counted = last
    candidates, cells, unticked = posterior.with_truth()
    knew = candidates[layout.vote_candidates] * posterior.known_if_right
    # For each tick, the chance that it is part of a slip, and its class true or false.
    true = (cells[layout.tick_cells] - knew[layout.tick_votes]).clip(min=0)
    false = (1 - cells[layout.tick_cells]).clip(min=0)
    seen = layout.sum_ticks_by_vote(
        true * (1 - people.misses[layout.tick_workers]) / posterior.if_true
    )
    sizes = (layout.sum_cells_by_task(cells) + unticked)[layout.vote_tasks]
    to_see = sizes - knew * np.bincount(layout.tick_votes, minlength=len(knew))
    redone = (1 - knew) * posterior.redone_slips  # Each missed everything, and added nothing.
    to_see += redone * prior.usual.size
    strays = posterior.stray_rates * (true / posterior.if_true + false / posterior.if_false)

    def rates(events: Floats, trials: Floats, start: Floats, weight: float) -> Floats:
        events, trials = (layout.sum_votes_by_worker(x * is_counted) for x in (events, trials))
        return blend(events, trials, blend(events.sum(), trials.sum(), start, weight), weight)

    by_class: Any = np.bincount(
        layout.tick_workers * layout.class_count + layout.tick_classes,
        strays * is_counted[layout.tick_votes],
        usual.habits.size,
    ).reshape(usual.habits.shape)
    crowds_habit = _habits(by_class.sum(axis=0, keepdims=True), usual.habits[0])
    tries = (1 - people.skills[layout.vote_workers]) * (1 + posterior.redone_slips)
    come_out_empty = tries @ posterior.come_out_empty / (len(tries) + 1)
    return People(
        skills=rates(knew, np.ones(len(knew)), usual.skills, SKILL_PRIOR),
        misses=rates((to_see - seen).clip(min=0), to_see, usual.misses, SLIP_PRIOR),
        strays=rates(layout.sum_ticks_by_vote(strays), 1 - knew + redone, usual.strays, SLIP_PRIOR),
        habits=_habits(by_class, crowds_habit),
        keeps_empty=prior.usual.empty / max(prior.usual.empty, float(come_out_empty)),
    )


def _habits(counts: Floats, usual: Floats) -> Floats:
    """Each row's shares, shrunk to the usual ones as far as chance explains the difference.

    This is James and Stein's rule. With a fixed prior, the chance differences among many classes
    would pass for habits, and then true ticks for stray ones.
    """
    totals = counts.sum(axis=1, keepdims=True) + 1e-9
    chi_square = ((counts - totals * usual) ** 2 / (totals * usual)).sum(axis=1, keepdims=True)
    trust = (1 - counts.shape[1] / (chi_square + 1e-9)).clip(min=0)
    return np.asarray(usual + trust * (blend(counts, totals, usual, HABIT_PRIOR) - usual))

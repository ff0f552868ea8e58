"""Puts in words why one question gets its advice, or has no accuracy figure."""

from label_ranker.insights.curve.random_sample import RandomSample
from ranked_batch.progress.assessment import MOST_CHANGED, Assessment

# Fewer labels from before `connect` are not worth naming as the cause. Set by judgement.
_FEWEST_EARLY_LABELS_NAMED = 10
# A run of labels that should have held this many random tasks, and has none, is taken not to have
# come through our order. Independent draws would leave such a gap about once in twenty times.
_MISSED_DRAWS = 3
_BY_SKILL = {
    "unknown": "It is too early to tell the model from guessing.",
    "no better than chance": "So far the model does no better than chance.",
    "no better than commonest": "So far the model does no better than the commonest answer.",
}


def advice_reason(assessed: Assessment, target: float | None) -> str:
    """Say why the advice is to keep going or to stop."""
    stability = assessed.stability
    if assessed.verdict == "target met":
        least = assessed.curve[-1].low
        return (
            f"The accuracy on the unlabelled tasks is at least {least:.0%}, "
            f"and you asked for {target:.0%}."
        )
    if not assessed.has_learnt:
        return _BY_SKILL[assessed.skill.level]
    unmet = f" The target of {target:.0%} is not shown to be met." if target else ""
    if stability is None:
        return f"The model is learning, and it is too early to see it settle.{unmet}"
    change = f"The last third of the labels changed {stability.changed:.1%} of the model's answers"
    if assessed.verdict == "gains are small":
        return f"{change}, so more are unlikely to gain much.{unmet}"
    if stability.changed <= MOST_CHANGED:
        return f"{change}. That is few, but it is too early to be sure that it has settled.{unmet}"
    return f"{change}, so it has not settled.{unmet}"


def why_few_random_tasks(
    sample: RandomSample, *, before_connecting: int, since_last_draw: int, share: float
) -> str:
    """Say why too few random tasks are labelled for a figure. The counts are of labelled tasks."""
    rule = "Only tasks that we serve at random test the model fairly"
    if sample.awaits_retrain:
        return f"{rule}, and the tasks have changed since those were drawn. Retrain, to draw anew."
    if sample.change:
        return (
            f"{sample.change}, so the random tasks that tested the model no longer stand for "
            f"the unlabelled ones."
        )
    if (since_last_draw - before_connecting) * share >= _MISSED_DRAWS:
        return (
            f"{rule}, and none of the last {since_last_draw:,} labelled tasks was one. They come "
            'only through "Label All Tasks", while our order is live.'
        )
    if before_connecting >= _FEWEST_EARLY_LABELS_NAMED:
        return (
            f"{rule}, and {before_connecting:,} labels are from before the project was connected."
        )
    return f"{rule}, and too few of those are labelled yet."

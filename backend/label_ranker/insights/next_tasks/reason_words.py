"""Says why a task is among the next."""

from label_ranker.insights.findings import Doubt, Reason
from label_ranker.options.table import Options

# The model is called unsure if its label leads by less than this, or is less likely than this.
_CLEAR_LEAD, _CLEAR_CONFIDENCE = 0.5, 0.75
# A task is among the least sure if the model is surer of this share of the others.
_MOST_OTHERS = 0.75


def why_ranked(reason: Reason, options: Options, *, names_question: bool) -> str:
    """For a task that a ranking has placed."""
    if options.strategy == "random":
        return "The strategy is random."
    if reason.doubt and _is_unsure(reason.doubt):
        return f"{_belief(reason.doubt, names_question)}."
    if reason.other_score is not None:
        return f"Another model's score for it is {reason.other_score:.2g}, and low means unsure."
    if reason.doubt:
        return _belief(reason.doubt, names_question) + _despite_confidence(reason.doubt, options)
    if reason.reach is None:
        return "Just ranked."
    if options.strategy == options.cold_start == "auto":
        return "Picked to cover the data, as there is no model."
    return "With no model, only the strategy and the cold start place it."


def _belief(doubt: Doubt, names_question: bool) -> str:
    question = f" for {doubt.question}" if names_question else ""
    # No model is certain, though its figure may round to that.
    label = f"“{doubt.label}” ({min(doubt.confidence, 0.99):.0%})"
    if not _is_unsure(doubt):
        return f"Likely {label}{question}"
    if doubt.rival is None:
        return f"Unsure of {label}{question}"
    return f"Unsure between {label} and “{doubt.rival}” ({doubt.rival_confidence:.0%}){question}"


def _is_unsure(doubt: Doubt) -> bool:
    if doubt.rival_confidence is None:
        return doubt.confidence < _CLEAR_CONFIDENCE
    return doubt.confidence - doubt.rival_confidence < _CLEAR_LEAD


def _despite_confidence(doubt: Doubt, options: Options) -> str:
    if doubt.surer_share >= _MOST_OTHERS:
        return f", but the model is surer of {doubt.surer_share:.0%} of the unlabelled tasks."
    if not options.is_live:
        return ". It got its place at the last retrain."
    if options.strategy == "uncertainty":
        return ". It got its place in an earlier ranking."
    if doubt.is_rare and options.strategy == "auto":
        return ", a class that has few labels so far."
    return ". It is here for variety, more than for doubt."

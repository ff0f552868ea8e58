"""Whether a model's guesses are better than those that need no model.

A ranking picks the tasks that the model is torn about, so even a good model of two classes gets
only half of those right, and proof of its skill is slow to come. A lack of proof therefore leaves
the skill "unknown". A model is called no better only if cross-validation shows no skill either.
Cross-validation is no proof in itself, because the labelled tasks were chosen by the model.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import logsumexp
from scipy.stats import binom

from ranked_batch.progress.history import History

# These rules were chosen on the sets of benchmarks/stopping.py.
LEARNT_ODDS = 1_000  # Odds against guessing that count as proof, however often they are checked.
HINTED_ODDS = 10  # Below these odds, the guesses show no sign of skill.
SKILLS = np.linspace(0.05, 0.99, 20)  # The shares of answers that a model may truly know.
# A lead over the commonest answer is clear if luck would give it less often than this.
CLEAR = 0.025
FEWEST_TO_DISMISS = 100  # The cross-validated guesses that it takes to call a model no better.
FEWEST_RANDOM_TO_TRAIL = 30  # With this many random tasks, they alone show whether it trails.
FEWEST_RARER_MISSED = 3  # It trails too if it missed all of at least so many rarer labels.

Level = Literal["unknown", "no better than chance", "no better than commonest", "learnt"]
_Outcome = tuple[Hashable, Hashable]  # A guess, and the label that the task got.


class Skill(NamedTuple):
    """How a model's guesses compare with those that need no model."""

    level: Level
    commonest: Hashable  # The likeliest label in the pool; None if there are no labels.


def judge_skill(history: History, labels: Mapping[Any, Hashable]) -> Skill:
    """Compare the guesses with guessing by the classes' shares, and with the commonest answer."""
    trials = [trial for trial in history.trials if trial.task in labels]
    fair = [(t.guess, labels[t.task]) for t in trials if t.is_random]
    ranked = [(t.guess, labels[t.task]) for t in trials if not t.is_random]
    crossed = [(t.guess, labels[t.task]) for t in history.crossed if t.task in labels]
    in_fair, in_all = Counter(label for _, label in fair), Counter(labels.values())
    # The random tasks decide, with all labels counting as much as ten more of them.
    commonest = max(in_all, key=lambda c: in_fair[c] + 10 * in_all[c] / len(labels), default=None)

    # Ranked tasks are harder than random ones and have other shares, so each set speaks for itself.
    evidence = max(_evidence(fair), _evidence(ranked))
    leads = _leads_clearly(fair, commonest) or _leads_clearly(fair + ranked, commonest)
    trails = len(fair) >= FEWEST_RANDOM_TO_TRAIL and _trails(fair, commonest)
    if evidence > np.log(LEARNT_ODDS) and leads and not trails:
        return Skill("learnt", commonest)
    if len(crossed) < FEWEST_TO_DISMISS:
        return Skill("unknown", commonest)
    if max(evidence, _evidence(crossed)) < np.log(HINTED_ODDS):
        return Skill("no better than chance", commonest)
    wins, losses = _duel(fair, commonest)
    if len(fair) >= FEWEST_RANDOM_TO_TRAIL:
        is_no_better = trails and not _leads_clearly(crossed, commonest)
    else:
        is_no_better = _trails(fair + ranked, commonest) and _trails(crossed, commonest)
    if is_no_better or _is_clear(losses, wins):
        return Skill("no better than commonest", commonest)
    return Skill("unknown", commonest)


def _evidence(outcomes: list[_Outcome]) -> float:
    """The log odds that the guesses know something of the labels, beyond which are common."""
    counts = Counter(label for _, label in outcomes)
    lifts = np.array(
        [(guess == label) * len(outcomes) / counts[label] for guess, label in outcomes]
    )
    return float(logsumexp(np.log1p(SKILLS[:, None] * (lifts - 1)).sum(axis=1), b=1 / len(SKILLS)))


def _leads_clearly(outcomes: list[_Outcome], answer: Hashable) -> bool:
    return _is_clear(*_duel(outcomes, answer))


def _trails(outcomes: list[_Outcome], answer: Hashable) -> bool:
    """Whether the fixed `answer` was right more often, or the model got no other label right."""
    wins, losses = _duel(outcomes, answer)
    rarer = sum(label != answer for _, label in outcomes)
    return losses > wins or (not wins and rarer >= FEWEST_RARER_MISSED)


def _duel(outcomes: list[_Outcome], answer: Hashable) -> tuple[int, int]:
    """How often only the model was right, and how often only the fixed `answer`."""
    differing = [(guess, label) for guess, label in outcomes if guess != answer]
    wins = sum(label == guess for guess, label in differing)
    return wins, sum(label == answer for _, label in differing)


def _is_clear(wins: int, losses: int) -> bool:
    """Whether so many wins against so many losses are more than luck, by the sign test."""
    return bool(binom.sf(wins - 1, wins + losses, 0.5) < CLEAR)

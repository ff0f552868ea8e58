"""How good each worker is, how sure we can be of that, and how far the workers agree."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ranked_batch.arrays import Floats, as_shares, row_dots, squared_lengths, tally
from ranked_batch.crowd.question import SKILL_PRIOR, Grades, VotedQuestion, blend
from ranked_batch.crowd.votes import Votes

# At 0 a worker guesses, at 1 they always know, and at -1 they are always wrong.
SKILLS = np.append(np.linspace(-0.99, -0.01, 15), np.linspace(0, 0.999, 60))
INTERVAL = (0.025, 0.975)  # The ends of a 95% interval.
# A spammer has, with this certainty, less than this part of a good worker's skill.
# These are set by judgement; tests on simulated crowds check that only guessers are flagged.
SPAM_CERTAINTY = 0.95
SPAM_SKILL = 0.5
GOOD_WORKER = 0.75  # A quantile, so that it holds up when most workers guess.
LEAST_GOOD = 0.2  # If nobody has more skill than this, the question is at fault.
CONFUSIONS_KEPT = 3  # The commonest mistakes that are reported for a worker.


class Confusion(NamedTuple):
    """A mistake that a worker repeats: the task's label, what they gave instead, and how often."""

    label: Any
    given: Any
    times: int


class Annotator(NamedTuple):
    """One worker's record. It has no accuracy until another vote or the truth checks a vote."""

    votes: int
    checked: int
    accuracy: float | None
    interval: tuple[float, float] | None
    is_spammer: bool
    confusions: list[Confusion]


def describe_annotators(
    votes: Votes, question: VotedQuestion, labels: list[Any]
) -> dict[Any, Annotator]:
    """Estimate each worker's accuracy with a 95% interval, and find spammers and confusions."""
    counts = np.bincount(votes.workers)
    checked = np.bincount(votes.workers, votes.is_checked).astype(int)
    grades = question.grades()
    luck = np.bincount(votes.workers, grades.luck) / counts
    accuracies = luck[:, None] + SKILLS * np.where(SKILLS < 0, luck[:, None], 1 - luck[:, None])
    # Before any vote, every accuracy is as likely as any other.
    chances = as_shares(_likelihoods(votes, grades, luck) * np.gradient(accuracies, axis=1))
    is_spammer = question.guessers()
    if is_spammer is None:
        line = spam_line(chances @ SKILLS, checked)
        is_spammer = (chances @ (line > SKILLS) >= SPAM_CERTAINTY) & (line > 0)
    accuracy, below = row_dots(chances, accuracies).tolist(), chances.cumsum(axis=1)
    low, high = (
        accuracies[np.arange(len(counts)), (below >= share).argmax(axis=1)].tolist()
        for share in INTERVAL
    )
    confusions = _confusions(votes, labels)
    return {
        name: Annotator(
            votes=int(counts[worker]),
            checked=int(checked[worker]),
            accuracy=accuracy[worker] if checked[worker] else None,
            interval=(low[worker], high[worker]) if checked[worker] else None,
            is_spammer=bool(is_spammer[worker]),
            confusions=confusions[worker],
        )
        for worker, name in enumerate(votes.worker_names)
    }


def spam_line(skills: Floats, checks: Any) -> float:
    """The skill below which a worker is a spammer; 0 if nobody can be called one."""
    good = np.quantile(skills, GOOD_WORKER, weights=checks + 1e-9, method="inverted_cdf")
    return float(SPAM_SKILL * good) if good > LEAST_GOOD else 0.0


def _likelihoods(votes: Votes, grades: Grades, luck: Floats) -> Floats:
    """Workers by `SKILLS`. A vote is judged by all else on its task, however unsure that is."""
    workers, right = votes.workers[grades.is_counted], grades.right[grades.is_counted]
    by_worker = tally(workers, np.arange(len(workers)), (len(luck), len(workers)))
    usual = blend(right.sum(), len(right), 0.5, 1)
    record = blend(by_worker @ right, by_worker.sum(axis=1), usual, SKILL_PRIOR)[workers]
    # The chance that a vote is right owes something to its worker's record. This takes it out.
    if_right, if_wrong = right / record, (1 - right) / (1 - record)
    # How much likelier than by guessing each vote is at either end of the scale.
    if_guessed = if_wrong + luck[workers] * (if_right - if_wrong)
    best, worst = ((each / if_guessed - 1).astype(np.float32) for each in (if_right, if_wrong))
    evidence = np.column_stack(
        [by_worker @ np.log1p(abs(s) * (worst if s < 0 else best)) for s in SKILLS.tolist()]
    )
    return np.asarray(np.exp(evidence - evidence.max(axis=1, keepdims=True), dtype=float) + 1e-300)


def _confusions(votes: Votes, labels: list[Any]) -> list[list[Confusion]]:
    given = map(votes.answer_names.__getitem__, votes.answers.tolist())
    cast = zip(votes.workers.tolist(), votes.tasks.tolist(), given, strict=True)
    mistakes = Counter(
        (worker, labels[task], answer) for worker, task, answer in cast if labels[task] != answer
    )
    confusions: list[list[Confusion]] = [[] for _ in votes.worker_names]
    for (worker, label, answer), times in mistakes.most_common():
        if times > 1 and len(confusions[worker]) < CONFUSIONS_KEPT:
            confusions[worker].append(Confusion(label, answer, times))
    return confusions


def krippendorff_alpha(votes: Votes) -> float | None:
    """How far votes agree beyond chance. Two answers differ by the classes that only one holds.

    It is None unless some task has two votes, and some two of those votes differ.
    """
    paired = np.flatnonzero(votes.by_task > 1)
    counts, tallies = votes.by_task[paired], votes.tallies[paired].astype(np.float64)
    within = (counts * tallies.sum(axis=1) - squared_lengths(tallies)) / (counts - 1)
    totals, total = tallies.sum(axis=0), counts.sum()
    between = totals @ (total - totals) / (total - 1)
    return float(1 - within.sum() / between) if between > 0 else None

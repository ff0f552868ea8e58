"""A model's opinion of each task, formed without that task's votes, as further evidence."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from ranked_batch.arrays import Floats, Rows, sample_rows, smallest
from ranked_batch.checks import is_share
from ranked_batch.crowd.question import VotedQuestion
from ranked_batch.crowd.votes import Votes
from ranked_batch.estimators.kernel_ridge import left_out_predictions
from ranked_batch.memory import Memory

Opinions = Mapping[Any, Mapping[Any, float]]

# These belong to the one setting that was chosen on the crowds of benchmarks/crowd.py.
SHARPNESS = 0.7  # How fast the kernel falls with distance.
FEWEST_TASKS = 20  # With fewer tasks that have features, no model is learnt.
GREATEST_SCALE = 40  # The most that the model's scores are multiplied by.
CALIBRATION_SAMPLE = 3_000  # The tasks on which that scale is fitted.
CLASSES_KEPT = 5  # The likeliest classes that a kept opinion lists.


def learnt_scores(memory: Memory, rows: Rows, table: Floats) -> Floats:
    """Score each task's classes from the other tasks' labels. `rows` has its feature row, or -1."""
    scores = np.zeros(table.shape, np.float32)
    tasks = np.flatnonzero(rows >= 0)
    if len(tasks) >= FEWEST_TASKS:
        scores[tasks] = left_out_predictions(
            memory.damped_space(), rows[tasks], table[tasks], sharpness=SHARPNESS
        )
    return scores


def given_table(votes: Votes, opinions: Opinions) -> Floats:
    """Check a caller's opinions, and lay them out as tasks by classes, NaN where none is given."""
    table = np.full((len(votes.task_names), len(votes.class_names)), np.nan, np.float32)
    columns = {name: column for column, name in enumerate(votes.class_names)}
    for row, task in enumerate(votes.task_names):
        for name, probability in opinions.get(task, {}).items():
            if type(probability) is not float and not is_share(probability):
                probability = -1
            if not 0 <= probability <= 1:
                raise ValueError(
                    f"opinions must hold probabilities; got {opinions[task][name]!r} for {task!r}"
                )
            if name in columns:
                table[row, columns[name]] = probability
    return table


def as_mapping(votes: Votes, table: Floats, tasks: Rows) -> dict[Any, dict[Any, float]]:
    """The likeliest classes of these tasks, and for single choices those that they have votes for.

    In a set, a class that is left out is read back as of usual likelihood. Keeping the low chances
    of ticked classes alone would then make the model seem to speak against the votes.
    """
    is_kept = (votes.tallies[tasks].toarray() > 0) & (not votes.is_multi_label)
    np.put_along_axis(is_kept, smallest(-table[tasks], CLASSES_KEPT), True, axis=1)
    places, columns = is_kept.nonzero()
    opinions: dict[Any, dict[Any, float]] = {votes.task_names[task]: {} for task in tasks}
    rows = tasks[places]
    values = table[rows, columns].tolist()
    for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
        opinions[votes.task_names[row]][votes.class_names[column]] = value
    return opinions


def best_scale(question: VotedQuestion, scores: Floats, care: float = 0) -> tuple[float, float]:
    """The scale at which the scores predict the votes best, and the log likelihood there.

    It is near zero if they do not predict them at all.
    """
    fit = question.fit(sample_rows(len(scores), CALIBRATION_SAMPLE, seed=0), scores, care)
    if not scores.any():
        return 0.0, fit(0)
    # The fit is nearly a parabola in the logarithm, so the search takes half the steps there.
    best = minimize_scalar(
        lambda log: -fit(np.expm1(log).item()),
        bounds=(0, np.log1p(GREATEST_SCALE)),
        options={"xatol": 0.015},
    )
    return float(np.expm1(best.x)), -float(best.fun)


def most_against(examples: Floats) -> Floats:
    """The log odds by which a model may rule out a class of which it has seen so many examples."""
    return np.asarray(2 * np.log(examples.clip(min=1)))

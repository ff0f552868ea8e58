"""The entry point for votes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch.arrays import Matrix, Rows
from ranked_batch.checks import check_rows
from ranked_batch.crowd.accepted import ConsensusWithAccepted
from ranked_batch.crowd.opinions import Opinions, best_scale, given_table, learnt_scores
from ranked_batch.crowd.question import USUAL_SKILL, Verdicts, VotedQuestion
from ranked_batch.crowd.result import Consensus, ModelView
from ranked_batch.crowd.sets.question import MultipleChoice
from ranked_batch.crowd.single.question import SingleChoice
from ranked_batch.crowd.votes import UNKNOWN, Votes, read_votes
from ranked_batch.pool import Pool, as_pool
from ranked_batch.process_settings import one_core

MOST_VOTES_BY_CLASSES = 100_000_000  # More are refused, to bound the memory. Set by judgement.


def consensus(
    tasks: Iterable[Any],
    workers: Iterable[Any],
    labels: Iterable[Any],
    *,
    truth: Mapping[Any, Any] | None = None,
    accepted: ArrayLike | None = None,
    features: Pool | Matrix | None = None,
    rows: Mapping[Any, int] | None = None,
    opinions: Opinions | None = None,
) -> Consensus:
    """Give each task one label and a confidence, from the votes of people of unknown skill.

    What all of a task's voters gave is in its label, and nothing that none of them gave. If other
    evidence points elsewhere, the task is in `likely_wrong`, with that answer as its `rival`.

    Args:
        tasks, workers, labels: one entry for each vote. A worker's last vote on a task is the one
            that counts, and a label of None is no vote. Sets or lists of classes, or a 0/1 matrix,
            make it multi-label.
        truth: the label of some tasks. It overrules their votes, and scores the workers.
        accepted: for each vote, whether it only accepted a label that its worker was shown.
        features: a matrix or a `Pool`, to learn a model whose opinion is weighed with the votes.
        rows: each task's row in `features`, if tasks are not row numbers. Some may have none.
        opinions: instead of features, {task: {class: probability}} from a model that has not
            seen that task's votes.

    Raises:
        ValueError: for bad input, naming the value and what is valid.

    Example:
        >>> consensus([1, 1, 1, 2], ["a", "b", "c", "a"], ["cat", "cat", "dog", "dog"]).labels
        {1: 'cat', 2: 'dog'}
    """
    votes = read_votes(tasks, workers, labels, {} if truth is None else truth)
    if features is not None and opinions is not None:
        raise ValueError("pass features or opinions, not both")
    pool = None if features is None else as_pool(features)
    if accepted is not None and np.shape(accepted) != (votes.passed,):
        raise ValueError(
            f"accepted must have one entry for each of the {votes.passed} votes; "
            f"got shape {np.shape(accepted)}"
        )
    if accepted is None or not np.any(accepted):
        return _consensus(votes, pool, rows, opinions)
    is_accepted = np.asarray(accepted, bool)[votes.origins]
    own = _consensus(votes.only(~is_accepted), pool, rows, opinions)
    return ConsensusWithAccepted(votes, is_accepted, own) if is_accepted.any() else own


def _consensus(
    votes: Votes, pool: Pool | None, rows: Mapping[Any, int] | None, opinions: Opinions | None
) -> Consensus:
    feature_rows = _rows(votes, rows, pool)
    has_model = pool is not None or bool(opinions)
    if len(votes.answer_names) < 2 or not (has_model | votes.is_checked).any():
        return _as_voted(votes)
    if len(votes.tasks) * len(votes.class_names) > MOST_VOTES_BY_CLASSES:
        raise ValueError(
            f"{len(votes.tasks):,} votes in {len(votes.class_names):,} classes are too many; "
            f"their product may be {MOST_VOTES_BY_CLASSES:,} at most"
        )

    model = None
    with one_core():
        question: VotedQuestion = (
            MultipleChoice(votes) if votes.is_multi_label else SingleChoice(votes)
        )
        if has_model:
            table = question.table()
            shares = (table.sum(axis=0) + 0.5) / (len(table) + 1)
            if pool is None:
                given = given_table(votes, opinions or {})
                is_judged: Any = ~np.isnan(given).all(axis=1)
                scores = question.as_scores(given, shares) * is_judged[:, np.newaxis]
            else:
                scores = learnt_scores(pool.memory, feature_rows, table)
                is_judged = scores.any(axis=1)
            scaled = scores * np.float32(best_scale(question, scores)[0])
            chances = question.as_probabilities(scaled, shares)
            model = ModelView(np.flatnonzero(is_judged), chances, scores)
            question = question.with_model(scaled)
        return Consensus(votes, question.verdicts(), question, model)


def _as_voted(votes: Votes) -> Consensus:
    """With nothing to check a vote against, each is taken at a usual worker's skill."""
    is_known = votes.truth != UNKNOWN
    answers = np.where(is_known, votes.truth, votes.some_answer)
    labels = [votes.answer_names[answer] for answer in answers.tolist()]
    confidences = np.where(is_known, 1, 1 - (1 - USUAL_SKILL) ** np.sqrt(votes.by_task))
    none = np.zeros(len(labels))
    return Consensus(votes, Verdicts(labels, confidences, labels, none, none))


def _rows(votes: Votes, rows: Mapping[Any, int] | None, pool: Pool | None) -> Rows:
    found = np.full(len(votes.task_names), UNKNOWN)
    if pool is None:
        return found
    if rows is None:
        return check_rows("tasks, without `rows`,", votes.task_names, len(pool))
    places = [place for place, task in enumerate(votes.task_names) if task in rows]
    found[places] = check_rows("rows", [rows[votes.task_names[p]] for p in places], len(pool))
    return found

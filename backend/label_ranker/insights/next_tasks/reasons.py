"""Finds what speaks for each of the leading tasks. `upcoming` puts it in words."""

from collections import Counter
from itertools import islice

from label_ranker.insights.findings import Doubt, Reason
from label_ranker.labelling.questions import Question, Spans
from label_ranker.learning.learner import Ranker
from label_ranker.learning.learners import Guess
from label_ranker.learning.snapshot import Work

_TASKS_COMPARED = 200


def reasons_for(ranker: Ranker, work: Work, task_ids: list[int]) -> dict[int, Reason]:
    """Of several questions, each task gets the one on which the model is least sure."""
    unlabelled = (task_id for task_id in ranker.shuffled_ids if task_id not in work.answered)
    sample = list(islice(unlabelled, _TASKS_COMPARED))
    doubted = {
        task_id: min(by_question.items(), key=_confidence)
        for task_id, by_question in ranker.guesses(work.training, {*task_ids, *sample}).items()
    }
    others = [_confidence(doubted[task_id]) for task_id in sample if task_id in doubted]
    questions = {question.name: question for question in work.questions}
    rare = {name: _rare_classes(work, question) for name, question in questions.items()}

    def doubt(name: str, guess: Guess) -> Doubt:
        text = questions[name].text
        return Doubt(
            question=name,
            label=text(guess.label),
            confidence=guess.confidence,
            rival=None if guess.rival is None else text(guess.rival),
            rival_confidence=guess.rival_confidence,
            surer_share=sum(other > guess.confidence for other in others) / max(len(others), 1),
            is_rare=guess.label in rare[name],
        )

    reach = ranker.reach(work, task_ids)
    scores = work.scores if work.config.takes_scores else {}
    return {
        task_id: Reason(
            doubt=doubt(*doubted[task_id]) if task_id in doubted else None,
            reach=reach.get(task_id),
            other_score=scores.get(task_id),
        )
        for task_id in task_ids
    }


def _confidence(named_guess: tuple[str, Guess]) -> float:
    return named_guess[1].confidence


def _rare_classes(work: Work, question: Question) -> list[str]:
    if question.is_multiple or isinstance(question, Spans):
        return []
    counts = Counter(map(str, work.training(question).labels.values()))
    most = max(counts.values(), default=0)
    return [name for name, count in counts.items() if 2 * count <= most]

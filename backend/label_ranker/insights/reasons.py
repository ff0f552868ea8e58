"""Asks the model what speaks for each of the leading tasks. `next_tasks` puts it in words."""

from collections import Counter
from itertools import islice

from label_ranker.insights.report import ModelDoubt, Reason
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.ordering.learner_cache import ProjectLearner
from label_ranker.questions import Question
from label_ranker.questions.models import Guess

# A task's confidence is compared with so many others': enough for a share to within 7 points.
_TASKS_COMPARED = 200


def reasons_for(learner: ProjectLearner, task_ids: list[int]) -> dict[int, Reason]:
    """Give each task's reason. Of several questions, it is about the least sure one."""
    snapshot = learner.snapshot
    unlabelled = (task_id for task_id in learner.shuffled_ids if task_id not in snapshot.answered)
    sample = list(islice(unlabelled, _TASKS_COMPARED))
    doubted = {
        task_id: min(by_question.items(), key=lambda named: named[1].confidence)
        for task_id, by_question in learner.guesses({*task_ids, *sample}).items()
    }
    others = [doubted[task_id][1].confidence for task_id in sample if task_id in doubted]
    questions = {question.name: question for question in snapshot.config.questions}
    rare = {name: _rare_classes(snapshot, question) for name, question in questions.items()}

    def doubt(name: str, guess: Guess) -> ModelDoubt:
        text = questions[name].text
        return ModelDoubt(
            question=name,
            label=text(guess.label),
            confidence=guess.confidence,
            rival=None if guess.rival is None else text(guess.rival),
            rival_confidence=guess.rival_confidence,
            surer_share=sum(other > guess.confidence for other in others) / max(len(others), 1),
            is_rare=guess.label in rare[name],
        )

    reach = learner.models.reach(snapshot, task_ids)
    return {
        task_id: Reason(
            doubt=doubt(*doubted[task_id]) if task_id in doubted else None,
            reach=reach.get(task_id),
            other_score=snapshot.scores.get(task_id),
        )
        for task_id in task_ids
    }


def _rare_classes(snapshot: LabelSnapshot, question: Question) -> list[str]:
    if question.is_multiple or not question.has_classes:
        return []
    counts = Counter(map(str, snapshot.form.training(question).labels.values()))
    most = max(counts.values(), default=0)
    return [name for name, count in counts.items() if 2 * count <= most]

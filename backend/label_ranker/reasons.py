"""Why each of the leading tasks ranks there."""

from label_ranker.findings import Doubt, Reason
from label_ranker.ranker import Ranker
from label_ranker.work import Work


def reasons_for(ranker: Ranker, work: Work, task_ids: list[int]) -> dict[int, Reason]:
    """Of several questions, each task gets the one on which the model is least sure."""
    guesses, reach = ranker.guesses(work.training, task_ids), ranker.reach(work, task_ids)
    questions = {question.name: question for question in work.questions}
    reasons = {task_id: Reason(reach=reach.get(task_id)) for task_id in task_ids}
    for task_id, by_question in guesses.items():
        name, guess = min(by_question.items(), key=lambda pair: pair[1].confidence)
        text = questions[name].text
        reasons[task_id].doubt = Doubt(
            question=name,
            label=text(guess.label),
            confidence=guess.confidence,
            rival=None if guess.rival is None else text(guess.rival),
            rival_confidence=guess.rival_confidence,
        )
    return reasons

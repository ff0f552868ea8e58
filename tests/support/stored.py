"""Tasks and answers to put straight into the store."""

import time

from label_ranker.store.tasks import ReadTask
from label_ranker.votes import GivenAnswer


def answer(task_id, annotator, label, *, age=0.0, is_truth=False):
    """An annotation; with no label, a skip."""
    return GivenAnswer(
        task_id=task_id,
        id=task_id * 100 + annotator,
        annotator=annotator,
        label=label,
        is_skip=label is None,
        given_at=time.time() - age,
        is_truth=is_truth,
    )


def task(task_id, text="some text", *answers):
    is_open = all(given.is_skip for given in answers)
    return ReadTask(task_id, is_open, {"text": text}, None, list(answers))

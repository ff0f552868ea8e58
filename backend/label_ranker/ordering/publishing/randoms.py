"""The random share of an order: tasks that test the model fairly, between the ranked ones."""

from collections.abc import Collection, Sequence

from label_ranker.ordering.learner_cache import ProjectLearner
from label_ranker.store.slots import Slots
from ranked_batch.progress.random_share import with_random_share

Picks = dict[int, bool]  # Task ids in order, and whether each was drawn at random.
_LOOK_BACK = 400  # The random share is kept over so many of the latest tasks; set by judgement.


def mix_in_randoms(
    slots: Slots,
    learner: ProjectLearner,
    ranked: Sequence[int],
    *,
    ahead: Sequence[int],
    barred: Collection[int] = (),
) -> Picks:
    """Mix random tasks into `ranked`. `ahead` are the open tasks that go first, in order."""
    if not learner.random_share:
        return dict.fromkeys(ranked, False)
    earlier = [*list(learner.snapshot.by_task)[-_LOOK_BACK:], *ahead][-_LOOK_BACK:]
    is_random = {slot.task_id: slot.is_random for slot in slots.of_tasks(earlier)}
    drawn = [is_random[task_id] for task_id in earlier if task_id in is_random]
    not_free = {*ahead, *barred, *learner.snapshot.closed, *learner.snapshot.by_task}
    free = (task_id for task_id in learner.shuffled_ids if task_id not in not_free)
    return dict(with_random_share(ranked, free, learner.random_share, earlier=drawn))

"""The random share of an order: tasks that test the model fairly, between the ranked ones."""

from collections.abc import Collection, Sequence

from label_ranker.ordering.learner_cache import ProjectLearner
from label_ranker.store.slots import Slots
from ranked_batch.progress.random_share import with_random_share

Picks = dict[int, bool]  # Task ids in order, and whether each was drawn at random.
_LOOK_BACK = 400


def mix_in_randoms(
    slots: Slots,
    learner: ProjectLearner,
    ranked: Sequence[int],
    *,
    ahead: Sequence[int],
    barred: Collection[int] = (),
) -> Picks:
    """`ahead` are the open tasks that go out first, in their order."""
    if not learner.random_share:
        return dict.fromkeys(ranked, False)
    earlier = [*list(learner.snapshot.by_task)[-_LOOK_BACK:], *ahead][-_LOOK_BACK:]
    is_random = {slot.task_id: slot.is_random for slot in slots.of_tasks(earlier)}
    ours = [is_random[task_id] for task_id in earlier if task_id in is_random]
    not_free = {*ahead, *barred, *learner.snapshot.closed, *learner.snapshot.by_task}
    free = (task_id for task_id in learner.shuffled_ids if task_id not in not_free)
    return dict(with_random_share(ranked, free, learner.random_share, earlier=ours))

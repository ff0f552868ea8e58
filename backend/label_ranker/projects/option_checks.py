"""Checks that options can work in a project. Every way of setting them comes through here."""

from label_ranker.errors import Unfit
from label_ranker.label_studio.client import LabelStudio
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.fields import vector_bytes
from label_ranker.options.checks import checked_config, listed
from label_ranker.ordering.overlaps.maximum import check_overlap_cohort
from label_ranker.projects.connecting import ConnectionPlan, reviewer_ids

_TASKS_SAMPLED = 100  # How many are searched for a vector: one quick page, set by judgement.
_BYTES_OF_A_NUMBER = 4


def check_fitness(label_studio: LabelStudio, plan: ConnectionPlan) -> LabellingConfig:
    """Raise `Unfit` if the options cannot work, or give the config as they narrow it."""
    options = plan.options
    config = checked_config(options, plan.remote.label_config)
    if options.votes != "project":
        check_overlap_cohort(plan.remote, options.votes)
    reviewer_ids(label_studio, plan)
    if options.embedding_field:
        _check_vectors(label_studio, plan.remote.id, config)
    return config


def _check_vectors(label_studio: LabelStudio, project_id: int, config: LabellingConfig) -> None:
    field = config.read_fields[0]
    tasks = label_studio.first_tasks(project_id, limit=_TASKS_SAMPLED)
    values = [value for task in tasks if (value := field.look_up(task.data)) is not None]
    if tasks and not values:
        raise Unfit(
            "embedding_field",
            f"{field.name!r} is in none of the first {len(tasks)} tasks. The first has "
            f"{listed(list(tasks[0].data))}.",
        )
    if values and not any(len(vector_bytes(value)) > _BYTES_OF_A_NUMBER for value in values):
        raise Unfit(
            "embedding_field",
            f"{field.name!r} holds no list of numbers in the first {len(tasks)} tasks, but values "
            f"such as {values[0]!r:.60}.",
        )

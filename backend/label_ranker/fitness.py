"""Checks, before anything is changed, that the options suit the project."""

from label_ranker.connecting import Plan, reviewer_ids
from label_ranker.errors import Problem
from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.service import Service

_TASKS_SAMPLED = 100
_MOST_LISTED = 30


def check_fitness(service: Service, plan: Plan) -> LabellingConfig:
    options, whole = plan.options, read_config(plan.remote.label_config)
    names = [question.name for question in whole.questions]
    if options.control and options.control not in names:
        raise Problem(
            f"--control {options.control!r} is no question that can be learnt. This config has "
            f"{_listed(names) or 'none'}. Give --control '' for all."
        )
    config = options.config(plan.remote.label_config)
    if options.votes == "adaptive" and not config.questions:
        raise Problem(
            "--votes adaptive compares answers to a Choices, Taxonomy, Rating or text Labels "
            "question, and this config has none. Give --votes a number."
        )
    if options.prelabel and not config.learnt:
        raise Problem("--prelabel needs a question that can be learnt from the data; none can.")
    reviewer_ids(service, plan)
    if options.embedding_field:
        tasks = service.label_studio.tasks_by_id(
            plan.remote.id, after_id=0, since=None, limit=_TASKS_SAMPLED
        ).tasks
        if tasks and all(config.read_fields[0].look_up(task.data) is None for task in tasks):
            raise Problem(
                f"None of the first {len(tasks)} tasks has the field {options.embedding_field!r}. "
                f"The first has {_listed(list(tasks[0].data))}."
            )
    return config


def _listed(names: list[str]) -> str:
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return ", ".join(repr(name[:100]) for name in names[:_MOST_LISTED]) + more

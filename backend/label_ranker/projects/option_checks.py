"""Checks that options can work in a project. Every way of setting them comes through here."""

from label_ranker.errors import Unfit
from label_ranker.labelling.config import LabellingConfig, read_config
from label_ranker.labelling.questions import Spans
from label_ranker.labelling.vectors import vector_bytes
from label_ranker.options.table import Options
from label_ranker.ordering.overlaps.maximum import check_overlap_cohort
from label_ranker.projects.connecting import Plan, reviewer_ids
from label_ranker.runtime.service import Service

_TASKS_SAMPLED = 100
_MOST_LISTED = 30
_SINGLE_LABEL_SCORES = ("expected-error", "expected-log-loss")
_BYTES_OF_A_NUMBER = 4


def check_fitness(service: Service, plan: Plan) -> LabellingConfig:
    """Return the config as the options narrow it, or raise `Unfit`. Nothing is changed."""
    options = plan.options
    config = _checked_config(options, plan.remote.label_config)
    if options.votes != "project":
        check_overlap_cohort(plan.remote, options.votes)
    reviewer_ids(service, plan)
    if options.embedding_field:
        _check_vectors(service, plan.remote.id, config)
    return config


def _checked_config(options: Options, xml: str) -> LabellingConfig:
    names = [question.name for question in read_config(xml).questions]
    if options.control and options.control not in names:
        raise Unfit(
            "control",
            f"{options.control!r} is no question that can be learnt. This config has "
            f"{_listed(names) or 'none'}. Leave it empty for all.",
        )
    config = options.config(xml)
    if options.votes == "adaptive" and not config.questions:
        raise Unfit(
            "votes",
            "adaptive compares answers to a Choices, Taxonomy, Rating or text Labels question, and "
            "this config has none. Give a number.",
        )
    if options.prelabel and not config.learnt:
        raise Unfit("prelabel", "needs a question that can be learnt from the data; none can.")
    several = [q.name for q in config.learnt if q.is_multiple and not isinstance(q, Spans)]
    if options.score in _SINGLE_LABEL_SCORES and several:
        raise Unfit(
            "score",
            f"{options.score} cannot rank a question that takes several answers, as "
            f"{several[0]!r} does. Pick another score.",
        )
    return config


def _check_vectors(service: Service, project_id: int, config: LabellingConfig) -> None:
    field = config.read_fields[0]
    tasks = service.label_studio.first_tasks(project_id, limit=_TASKS_SAMPLED)
    values = [value for task in tasks if (value := field.look_up(task.data)) is not None]
    if tasks and not values:
        raise Unfit(
            "embedding_field",
            f"{field.name!r} is in none of the first {len(tasks)} tasks. The first has "
            f"{_listed(list(tasks[0].data))}.",
        )
    if values and not any(len(vector_bytes(value)) > _BYTES_OF_A_NUMBER for value in values):
        raise Unfit(
            "embedding_field",
            f"{field.name!r} holds no list of numbers in the first {len(tasks)} tasks, but values "
            f"such as {values[0]!r:.60}.",
        )


def _listed(names: list[str]) -> str:
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return ", ".join(repr(name[:100]) for name in names[:_MOST_LISTED]) + more

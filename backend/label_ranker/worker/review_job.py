"""A review: the job that reports on the crowd, the model and the leading tasks."""

from label_ranker.insights.crowd import Crowd, describe_crowd
from label_ranker.insights.curve.following import Follower
from label_ranker.insights.findings import Findings
from label_ranker.insights.next_tasks.reasons import reasons_for
from label_ranker.insights.review_list.doubts import doubted_labels
from label_ranker.labelling.consensus import Agreed
from label_ranker.labelling.form_consensus import Verdicts
from label_ranker.labelling.questions import Question
from label_ranker.learning.snapshot import Work
from label_ranker.ordering.learner_cache import ProjectRanker, Rankers
from label_ranker.projects.liveness import TASKS_SHOWN
from label_ranker.runtime.service import Service
from label_ranker.store.reviews import Reviewed
from label_ranker.store.tables import Project

# The opinions are formed again once the labels have grown by this share.
_GROWTH = 0.02
# More open tasks than a head and all who are at work can hold. One that is answered with so many
# still before it was picked from the task table.
_LONGEST_LEAD = 150
_TASKS_EXPLAINED = 3 * TASKS_SHOWN


def review_is_due(service: Service, project: Project, ranker: ProjectRanker | None) -> bool:
    last = service.store.reviews(project.id).reviewed()
    if last.work_version != project.work_version or _opinions_are_due(project, last, ranker):
        return True
    report = service.store.reviews(project.id).report()
    if "has_model" not in report:  # It is from an earlier version.
        return True
    if ranker and ranker.is_complete:
        followed = {each["question"] for each in report["learnings"] if each["is_up_to_date"]}
        if any(question.name not in followed for question in project.config.learnt):
            return True
    explained = report.get("reasons", {})
    leading = (
        service.store.slots(project.id).served(TASKS_SHOWN) if ranker and ranker.is_complete else []
    )
    return any(str(place.task_id) not in explained for place in leading)


def _opinions_are_due(project: Project, last: Reviewed, ranker: ProjectRanker | None) -> bool:
    if ranker is None or not ranker.is_complete:
        return False
    has_grown = project.labels_seen > (1 + _GROWTH) * last.labels_seen
    return has_grown or ranker.data_version != last.data_version


def _count_labelled(work: Work, question: Question) -> int:
    """Without the tasks that did not show a sub-question, though a model learns from those too."""
    labels = work.training(question).labels.values()
    return sum(not question.conditions or label != question.not_asked for label in labels)


class Reviewer:
    def __init__(self, service: Service, rankers: Rankers) -> None:
        self._service = service
        self._store = service.store
        self._rankers = rankers

    def __call__(self, project_id: int) -> bool:
        """Return whether the learning curve is still behind the labels."""
        project = self._store.projects.find(project_id)
        if project is None:
            return False
        reviews, ranker = self._store.reviews(project_id), self._rankers.get(project)
        work, findings, is_behind = Work(self._store, project), Findings(**reviews.report()), False
        if ranker and _opinions_are_due(project, reviews.reviewed(), ranker):
            self._form_opinions(project, ranker, work)
        findings.crowds = self._crowds(work, findings.crowds)
        if ranker and ranker.is_complete:
            leading = self._store.slots(project_id).served(_TASKS_EXPLAINED)
            findings.reasons = reasons_for(ranker, work, [place.task_id for place in leading])
            findings.has_model = bool(
                any(reason.doubt for reason in findings.reasons.values())
                or ranker.guesses(work.training, ranker.shuffled_ids[:1])
            )
        findings.labelled_tasks = {q.name: _count_labelled(work, q) for q in work.questions}
        if project.config.learnt and ranker and ranker.is_complete:
            slots = self._store.slots(project_id)
            randoms, jumped = slots.random_ids(), slots.answered_behind(_LONGEST_LEAD)
            follower = Follower(reviews.history(), project, ranker, work, randoms, jumped)
            follower.catch_up()
            if follower.has_changed:
                reviews.save(history=follower.saved)
            findings.learnings, is_behind = follower.learnings(), follower.is_behind
        doubts = doubted_labels(map(work.agreed, work.questions))
        reviews.save(report=findings.model_dump(), doubts=doubts, work_version=project.work_version)
        return is_behind

    def _form_opinions(self, project: Project, ranker: ProjectRanker, work: Work) -> None:
        model = ranker.features_of(work.answered)
        verdicts = Verdicts(work.answers, work.config, lambda _: model)
        opinions = {q.name: verdicts.agreed(q).found.opinions for q in work.questions}
        self._store.reviews(project.id).save(
            opinions=opinions, labels_seen=project.labels_seen, data_version=ranker.data_version
        )
        if project.options.votes == "adaptive":
            self._service.rounds.mark_due(project.id)

    def _crowds(self, work: Work, earlier: list[Crowd]) -> list[Crowd]:
        names = {person.id: person.name for person in earlier[0].annotators}
        people = {answer.author for answer in work.answers if answer.author}
        if people - names.keys():
            names = self._service.label_studio.names(people)
        shunned = work.shunned - (work.answered & work.closed)
        consensuses: list[Agreed | None] = list(map(work.agreed, work.questions))
        return [
            describe_crowd(work.answers, each, shunned, names) for each in consensuses or [None]
        ]

"""The review job: it reports on the annotators, the model and the leading tasks."""

from label_ranker.insights.crowd import CrowdReport, describe_crowd
from label_ranker.insights.curve.tracker import CurveTracker
from label_ranker.insights.reasons import reasons_for
from label_ranker.insights.report import ProjectReport
from label_ranker.insights.review_list.listing import labels_to_review
from label_ranker.labelling.form_consensus import FormConsensus
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner
from label_ranker.projects.liveness import TASKS_SHOWN
from label_ranker.questions import Question
from label_ranker.runtime.service import Service
from label_ranker.store import Store
from label_ranker.store.reviews import Reviewed
from label_ranker.store.tables import Project

_GROWTH = 0.02  # The opinions are formed again once the labels grow by this share; by judgement.
# More open tasks than a head and all who are at work can hold. One that is answered with so many
# still before it was picked from the task table.
_LONGEST_LEAD = 150
_TASKS_EXPLAINED = 3 * TASKS_SHOWN  # Enough to last until the next review; set by judgement.


def review_is_due(store: Store, project: Project, learner: ProjectLearner | None) -> bool:
    """Tell whether the last review is out of date, or lacks something that it could now have."""
    reviews = store.reviews(project.id)
    last = reviews.reviewed()
    if last.work_version != project.work_version or _opinions_are_due(project, last, learner):
        return True
    report = ProjectReport(**reviews.report())
    if report.model_fields_set != ProjectReport.model_fields.keys():
        return True  # An earlier version wrote it.
    if learner is None or not learner.is_complete:
        return False
    followed = {each.question for each in report.learnings if each.is_up_to_date}
    if any(question.name not in followed for question in project.config.learnt):
        return True
    leading = store.slots(project.id).served(TASKS_SHOWN)
    return any(slot.task_id not in report.reasons for slot in leading)


def _opinions_are_due(project: Project, last: Reviewed, learner: ProjectLearner | None) -> bool:
    if learner is None or not learner.is_complete:
        return False
    has_grown = project.labels_seen > (1 + _GROWTH) * last.labels_seen
    return has_grown or learner.built_from.data_version != last.data_version


def _count_labelled(snapshot: LabelSnapshot, question: Question) -> int:
    """Count the tasks with a label, leaving out those that did not show this sub-question."""
    labels = snapshot.form.training(question).labels.values()
    return sum(not question.conditions or label != question.not_asked for label in labels)


class ReviewJob:
    """Works out what the status tells of the annotators, the labels and the model."""

    def __init__(self, service: Service, learners: LearnerCache) -> None:
        self._service, self._store, self._learners = service, service.store, learners

    def __call__(self, project_id: int) -> bool:
        """Review a project, and return whether the learning curve is still behind the labels."""
        project = self._store.projects.find(project_id)
        if project is None:
            return False
        reviews, snapshot = self._store.reviews(project_id), self._store.snapshot(project)
        report, questions = ProjectReport(**reviews.report()), snapshot.config.questions
        learner = self._learners.get(project)
        learner = learner.knowing(snapshot) if learner and learner.is_complete else None

        if learner and _opinions_are_due(project, reviews.reviewed(), learner):
            self._form_opinions(project, learner)
        report.crowds = self._crowds(snapshot, report.crowds)
        if learner:
            self._explain_leading(learner, report)
        report.labelled_tasks = {q.name: _count_labelled(snapshot, q) for q in questions}
        is_behind = learner is not None and self._follow_curve(project, learner, report)
        doubts = labels_to_review(map(snapshot.form.consensus, questions))
        reviews.save(report=report.model_dump(), doubts=doubts, work_version=project.work_version)
        return is_behind

    def _explain_leading(self, learner: ProjectLearner, report: ProjectReport) -> None:
        """Find why each of the next tasks comes so early, and whether there is a model yet."""
        leading = self._store.slots(learner.built_from.id).served(_TASKS_EXPLAINED)
        report.reasons = reasons_for(learner, [slot.task_id for slot in leading])
        has_doubts = any(reason.doubt for reason in report.reasons.values())
        report.has_model = has_doubts or bool(learner.guesses(learner.shuffled_ids[:1]))

    def _follow_curve(
        self, project: Project, learner: ProjectLearner, report: ProjectReport
    ) -> bool:
        """Extend the learning curve, and return whether it is still behind the labels."""
        if not project.config.learnt:
            return False
        slots, reviews = self._store.slots(project.id), self._store.reviews(project.id)
        randoms, jumped = slots.random_ids(), slots.answered_behind(_LONGEST_LEAD)
        tracker = CurveTracker(reviews.history(), project, learner, randoms, jumped)
        tracker.catch_up()
        if tracker.has_changed:
            reviews.save(history=tracker.saved)
        report.learnings = tracker.learnings()
        return tracker.is_behind

    def _form_opinions(self, project: Project, learner: ProjectLearner) -> None:
        """Save what the model makes of each labelled task when it has not seen its votes."""
        snapshot = learner.snapshot
        model = learner.models.consensus_arguments(snapshot.answered)
        verdicts = FormConsensus(snapshot.annotations, snapshot.config, lambda _: model)
        opinions = {q.name: verdicts.consensus(q).found.opinions for q in snapshot.config.questions}
        self._store.reviews(project.id).save(
            opinions=opinions,
            labels_seen=project.labels_seen,
            data_version=learner.built_from.data_version,
        )
        if project.options.votes == "adaptive":
            self._service.rounds.mark_due(project.id)

    def _crowds(self, snapshot: LabelSnapshot, earlier: list[CrowdReport]) -> list[CrowdReport]:
        names = {person.id: person.name for person in earlier[0].annotators}
        people = {each.author for each in snapshot.annotations if each.author}
        if people - names.keys():
            names = self._service.label_studio.names(people)
        shunned = snapshot.shunned - (snapshot.answered & snapshot.closed)
        consensuses = tuple(map(snapshot.form.consensus, snapshot.config.questions)) or (None,)
        return [describe_crowd(snapshot.annotations, each, shunned, names) for each in consensuses]

"""A review: the job that reports on the crowd, the model and the leading tasks."""

from label_ranker.insights.crowd import CrowdReport, describe_crowd
from label_ranker.insights.curve.tracker import CurveTracker
from label_ranker.insights.reasons import reasons_for
from label_ranker.insights.report import ProjectReport
from label_ranker.insights.review_list.listing import labels_to_review
from label_ranker.labelling.consensus import QuestionConsensus
from label_ranker.labelling.form_consensus import FormConsensus
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.ordering.learner_cache import LearnerCache, ProjectLearner
from label_ranker.projects.liveness import TASKS_SHOWN
from label_ranker.questions import Question
from label_ranker.runtime.service import Service
from label_ranker.store.reviews import Reviewed
from label_ranker.store.tables import Project

# The opinions are formed again once the labels have grown by this share.
_GROWTH = 0.02
# More open tasks than a head and all who are at work can hold. One that is answered with so many
# still before it was picked from the task table.
_LONGEST_LEAD = 150
_TASKS_EXPLAINED = 3 * TASKS_SHOWN


def review_is_due(service: Service, project: Project, learner: ProjectLearner | None) -> bool:
    last = service.store.reviews(project.id).reviewed()
    if last.work_version != project.work_version or _opinions_are_due(project, last, learner):
        return True
    report = service.store.reviews(project.id).report()
    if "has_model" not in report:  # It is from an earlier version.
        return True
    if learner and learner.is_complete:
        followed = {each["question"] for each in report["learnings"] if each["is_up_to_date"]}
        if any(question.name not in followed for question in project.config.learnt):
            return True
    explained = report.get("reasons", {})
    leading = (
        service.store.slots(project.id).served(TASKS_SHOWN)
        if learner and learner.is_complete
        else []
    )
    return any(str(slot.task_id) not in explained for slot in leading)


def _opinions_are_due(project: Project, last: Reviewed, learner: ProjectLearner | None) -> bool:
    if learner is None or not learner.is_complete:
        return False
    has_grown = project.labels_seen > (1 + _GROWTH) * last.labels_seen
    return has_grown or learner.built_from.data_version != last.data_version


def _count_labelled(snapshot: LabelSnapshot, question: Question) -> int:
    """Without the tasks that did not show a sub-question, though a model learns from those too."""
    labels = snapshot.training(question).labels.values()
    return sum(not question.conditions or label != question.not_asked for label in labels)


class ReviewJob:
    def __init__(self, service: Service, learners: LearnerCache) -> None:
        self._service = service
        self._store = service.store
        self._learners = learners

    def __call__(self, project_id: int) -> bool:
        """Return whether the learning curve is still behind the labels."""
        project = self._store.projects.find(project_id)
        if project is None:
            return False
        reviews, learner = self._store.reviews(project_id), self._learners.get(project)
        snapshot, findings, is_behind = (
            self._store.snapshot(project),
            ProjectReport(**reviews.report()),
            False,
        )
        learner = learner and learner.knowing(snapshot)
        if learner and _opinions_are_due(project, reviews.reviewed(), learner):
            self._form_opinions(project, learner)
        findings.crowds = self._crowds(snapshot, findings.crowds)
        if learner and learner.is_complete:
            leading = self._store.slots(project_id).served(_TASKS_EXPLAINED)
            findings.reasons = reasons_for(learner, [slot.task_id for slot in leading])
            findings.has_model = bool(
                any(reason.doubt for reason in findings.reasons.values())
                or learner.guesses(learner.shuffled_ids[:1])
            )
        findings.labelled_tasks = {
            q.name: _count_labelled(snapshot, q) for q in snapshot.config.questions
        }
        if project.config.learnt and learner and learner.is_complete:
            slots = self._store.slots(project_id)
            randoms, jumped = slots.random_ids(), slots.answered_behind(_LONGEST_LEAD)
            tracker = CurveTracker(reviews.history(), project, learner, randoms, jumped)
            tracker.catch_up()
            if tracker.has_changed:
                reviews.save(history=tracker.saved)
            findings.learnings, is_behind = tracker.learnings(), tracker.is_behind
        doubts = labels_to_review(map(snapshot.consensus, snapshot.config.questions))
        reviews.save(report=findings.model_dump(), doubts=doubts, work_version=project.work_version)
        return is_behind

    def _form_opinions(self, project: Project, learner: ProjectLearner) -> None:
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
        people = {answer.author for answer in snapshot.annotations if answer.author}
        if people - names.keys():
            names = self._service.label_studio.names(people)
        shunned = snapshot.shunned - (snapshot.answered & snapshot.closed)
        consensuses: list[QuestionConsensus | None] = list(
            map(snapshot.consensus, snapshot.config.questions)
        )
        return [
            describe_crowd(snapshot.annotations, each, shunned, names)
            for each in consensuses or [None]
        ]

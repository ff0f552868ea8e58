"""A review: the job that forms the model's opinion of each label, and reports on the crowd."""

import time

from label_ranker.crowd import Crowd, describe_crowd
from label_ranker.rankers import ProjectRanker, Rankers
from label_ranker.service import Service
from label_ranker.store.reviews import Reviewed
from label_ranker.store.tables import Project
from label_ranker.votes import Agreed
from label_ranker.work import Work

# The opinions are formed again once the labels have grown by this share.
_GROWTH = 0.02
# Under a stream of labels, reviews rest this many times as long as they work.
_REST = 4
_LONGEST_REST_SECONDS = 10


def review_is_due(service: Service, project: Project, ranker: ProjectRanker | None) -> bool:
    last = service.store.reviews(project.id).reviewed()
    return last.work_version != project.work_version or _opinions_are_due(project, last, ranker)


def _opinions_are_due(project: Project, last: Reviewed, ranker: ProjectRanker | None) -> bool:
    if ranker is None or not ranker.is_complete:
        return False
    has_grown = project.labels_seen > (1 + _GROWTH) * last.labels_seen
    return has_grown or ranker.data_version != last.data_version


class Reviewer:
    def __init__(self, service: Service, rankers: Rankers) -> None:
        self._service = service
        self._rankers = rankers
        self._rested_at = 0.0

    def __call__(self, project_id: int) -> bool:
        time.sleep(max(0, self._rested_at - time.monotonic()))
        started = time.monotonic()
        if project := self._service.store.projects.find(project_id):
            self._review(project)
        ended = time.monotonic()
        self._rested_at = ended + min(_REST * (ended - started), _LONGEST_REST_SECONDS)
        return False

    def _review(self, project: Project) -> None:
        store, ranker = self._service.store, self._rankers.get(project)
        reviews, work = store.reviews(project.id), Work(store, project)
        if ranker and _opinions_are_due(project, reviews.reviewed(), ranker):
            model = ranker.features_of(work.answered)
            opinions = {
                q.name: Agreed(work.answers, q, **model).found.opinions for q in work.questions
            }
            reviews.save(
                opinions=opinions, labels_seen=project.labels_seen, data_version=ranker.data_version
            )
            if project.options.votes == "adaptive":
                self._service.rounds.mark_due(project.id)

        earlier = [Crowd(**crowd) for crowd in reviews.report()]
        names = {person.id: person.name for crowd in earlier for person in crowd.annotators}
        people = {answer.annotator for answer in work.answers if answer.annotator}
        if people - names.keys():
            names = self._service.label_studio.names(people)
        shunned = work.shunned - (work.answered & work.closed)
        consensuses: list[Agreed | None] = list(map(work.agreed, work.questions))
        report = [
            describe_crowd(work.answers, agreed, shunned, names).model_dump()
            for agreed in consensuses or [None]
        ]
        reviews.save(report={"crowds": report}, work_version=project.work_version)

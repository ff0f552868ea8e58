"""Makes the export: one record a task, with its data and its label, from a fresh read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from label_ranker.base.progress import Progress
from label_ranker.errors import Problem
from label_ranker.insights.export.model_file import NO_MODEL_YET, check_can_learn
from label_ranker.label_studio import payloads
from label_ranker.labelling.annotations import ReadAnnotation
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.consensus import QuestionConsensus, Verdict
from label_ranker.labelling.form_consensus import under_parents
from label_ranker.labelling.origins import Origin
from label_ranker.labelling.read_task import oldest_first
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.labelling.span_words import SpanWords
from label_ranker.learning.learner import Guesses, Learner
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.questions import KINDS_IN_WORDS, Label, Question
from label_ranker.questions.base import NOT_ASKED
from label_ranker.runtime.service import Service

Record = dict[str, Any]
COLUMNS = ("label", "confidence", "source", "votes", "answers", "suggestion")


class ExportedLabels(NamedTuple):
    """A record for each task. With several questions, each of `COLUMNS` holds a dict of them."""

    questions: tuple[Question, ...]
    records: list[Record]

    def column(self, question: Question, name: str) -> list[Any]:
        """Give one question's cells in one of `COLUMNS`."""
        cells = [record[name] for record in self.records]
        return cells if len(self.questions) == 1 else [cell[question.name] for cell in cells]


def export_project(
    service: Service, reader: FreshReader, *, with_model: bool, progress: Progress
) -> ExportedLabels:
    """Read all tasks and export them. `with_model` gives our model's label to those with none."""
    config, project_id = reader.config, reader.remote.id
    if not config.questions:
        raise Problem(
            f"This config has no {KINDS_IN_WORDS} question, so there is no consensus to export. "
            "Label Studio's own Export has every annotation."
        )
    if with_model:
        check_can_learn(config)
    tasks = []
    for task in reader.all_tasks():
        tasks.append((task, reader.read(task)))
        progress(len(tasks), reader.remote.task_number)
    annotations = oldest_first(read for _, read in tasks)
    stored = service.store.reviews(project_id)
    snapshot = LabelSnapshot(
        config, annotations, read_opinions=stored.opinions if reader.known else dict
    )
    guesses: Guesses = {}
    if with_model:
        options, cache = reader.options, service.store.cache(project_id)
        encoded = service.pipeline.encode_read([read for _, read in tasks], config, options, cache)
        learner = Learner.from_features(encoded.features(), config, options).knowing(snapshot)
        learner.models.may_fall_back = True
        if not (guesses := learner.guesses(learner.features.task_ids.tolist())):
            raise Problem(NO_MODEL_YET)
    names = service.label_studio.names({each.author for each in annotations if each.author})
    return make_export([task for task, _ in tasks], snapshot, guesses, names)


def make_export(
    tasks: list[payloads.Task],
    snapshot: LabelSnapshot,
    guesses: Guesses,
    names: Mapping[int, str],
) -> ExportedLabels:
    """Make the export of tasks that have been read, from the snapshot of their annotations."""
    config, verdicts = snapshot.config, snapshot.form
    by_machine = {
        (each.task_id, name): Verdict(label, None, "machine")
        for each in snapshot.annotations
        if each.origin == Origin.MACHINE
        for name, label in each.labels.items()
    }

    def machines_verdicts(task_id: int, question: Question) -> Iterator[Verdict]:
        if imported := by_machine.get((task_id, question.name)):
            yield imported
        if guess := guesses.get(task_id, {}).get(question.name):
            yield Verdict(guess.label, guess.confidence, "model")
            yield Verdict(guess.rival, guess.rival_confidence, "model")

    def whole_answer(task_id: int) -> dict[str, Verdict]:
        """People's labels go first, then a machine's, then our model's, as far as they fit."""
        chosen: dict[str, Verdict] = {}
        for question in config.in_asking_order:
            parents = {p.name: chosen[p.name] for p in config.parents(question) if p.name in chosen}
            # "Not asked" is no answer to a question that its parents show.
            unfit = (None, NOT_ASKED) if parents else (None,)
            fitting = (v for v in machines_verdicts(task_id, question) if v.label not in unfit)
            by_people = verdicts.of(question).get(task_id)
            if best := by_people or under_parents(config, question, next(fitting, None), parents):
                chosen[question.name] = best
        return chosen

    writers = [_Cells(verdicts.consensus(q), config, names) for q in config.questions]
    records = []
    for task in tasks:
        chosen = whole_answer(task.id)
        cells = {each.name: each.of(task, chosen.get(each.name)) for each in writers}
        by_column = {column: {q: own[column] for q, own in cells.items()} for column in COLUMNS}
        ours = cells[writers[0].name] if len(writers) == 1 else by_column
        records.append({"task_id": task.id, **ours, "data": task.data})
    return ExportedLabels(config.questions, records)


class _Cells:
    """Writes one question's `COLUMNS`."""

    def __init__(
        self, agreed: QuestionConsensus, config: LabellingConfig, names: Mapping[int, str]
    ) -> None:
        self.name, self._question = agreed.question.name, agreed.question
        self._config, self._names = config, names
        self._votes: defaultdict[int, list[ReadAnnotation]] = defaultdict(list)
        for vote in agreed.votes.values():
            self._votes[vote.task_id].append(vote)
        self._certain = agreed.certain
        self._suggestions = {
            each.task: agreed.label(each.rival, each.task) for each in agreed.found.likely_wrong
        }

    def of(self, task: payloads.Task, verdict: Verdict | None) -> Record:
        question, votes = self._question, self._votes.get(task.id, [])
        words = SpanWords(task, question, self._config) if question.text_field else None

        def written(label: Label | None) -> Any:
            return None if label is None else question.exported(label, words)

        label, confidence, source = verdict or (None, None, None)
        annotations = [*votes, *filter(None, [self._certain.get(task.id)])]
        return {
            "label": written(label),
            "confidence": None if confidence is None else round(confidence, 4),
            "source": source,
            "votes": len(votes),
            "answers": [self._entry(each, written(each.labels[self.name])) for each in annotations],
            "suggestion": written(self._suggestions.get(task.id)),
        }

    def _entry(self, annotation: ReadAnnotation, label: Any) -> Record:
        written = {"annotator": self._names.get(annotation.author or 0), "label": label}
        if annotation.origin != Origin.PERSON:
            written["origin"] = annotation.origin.value
        if self.name in annotation.accepted:
            written["accepted"] = True
        return written

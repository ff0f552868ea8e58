"""The one path from tasks and labels to an order and to answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from numbers import Integral
from typing import Any, Self

from label_ranker.errors import Problem, WrongOptions
from label_ranker.features.pipeline import Features, Pipeline
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.snapshot import LabelSnapshot
from label_ranker.learning.given_tasks import GivenTasks, features_of, read_labels, read_tasks
from label_ranker.learning.pool_models import PoolModels
from label_ranker.options.checks import checked_config, parse_options
from label_ranker.options.table import Options, Scope, names_in
from label_ranker.questions import Label
from label_ranker.questions.base import NOT_ASKED
from label_ranker.questions.models import Guess, SavedModel

Guesses = dict[int, dict[str, Guess]]  # By task and question.
Predicted = dict[str, tuple[Any, float]]  # By question: the label as exported, and its confidence.


class Learner:
    """Says which tasks to label next, learns from the labels, and answers the rest.

    A live project, the commands on a file, the export and a saved model all work through this.

    Args:
        tasks: each task's data as a dict, or a DataFrame. A file is bytes, a data URI or a path.
        config: the XML of a Label Studio labelling config.
        seed: fixes every random choice.
        options: those of `label-ranker connect` that need no server, such as `strategy`.

    Raises:
        Problem: for a task, config or option that cannot be used, naming it.

    Example:
        >>> config = '''<View><Text name="t" value="$text"/><Choices name="topic" toName="t">
        ...     <Choice value="sport"/><Choice value="food"/></Choices></View>'''
        >>> texts = ["a late goal", "fresh bread", "an early goal", "bread and soup"]
        >>> learner = Learner([{"text": text} for text in texts], config, text_features="tfidf")
        >>> learner.teach(0, {"topic": "sport"})
        >>> learner.teach(1, {"topic": "food"})
        >>> sorted(learner.rank(2))
        [2, 3]
        >>> learner.predict()[3]["topic"][0]
        'food'
    """

    def __init__(self, tasks: GivenTasks, config: str, *, seed: int = 0, **options: Any) -> None:
        checked = _local_options(options)
        if not isinstance(config, str):
            raise Problem(f"config must be a labelling config's XML; got {config!r:.200}.")
        parsed = checked_config(checked, config)
        read = list(read_tasks(tasks, parsed))
        self._set_up(features_of(read, Pipeline(), parsed, checked), parsed, checked, seed)
        self._task_count = len(read)
        self._blank = [task.id for task in read if not task.shown]

    @classmethod
    def from_features(
        cls,
        features: Features,
        config: LabellingConfig,
        options: Options,
        *,
        seed: int = 0,
        saved: Mapping[str, SavedModel] | None = None,
    ) -> Self:
        """Make a learner of tasks that have been through the pipeline. It knows them by their ids.

        With the `saved` models of a file, it answers by those and learns nothing.
        """
        learner = cls.__new__(cls)
        learner._set_up(features, config, options, seed)
        learner._saved = saved
        return learner

    def _set_up(
        self, features: Features, config: LabellingConfig, options: Options, seed: int
    ) -> None:
        self.features, self.config, self.options = features, config, options
        self.models = PoolModels(features, config, options, seed)
        self._task_count, self._blank = 0, []
        self._saved: Mapping[str, SavedModel] | None = None
        self._taught: dict[int, dict[str, Label]] = {}
        self._snapshot: LabelSnapshot | None = None

    @property
    def snapshot(self) -> LabelSnapshot:
        """The labels that it knows."""
        if self._snapshot is None:
            labels = {i: self.config.as_asked(own) for i, own in self._taught.items()}
            self._snapshot = LabelSnapshot.of_labels(self.config, labels)
        return self._snapshot

    def knowing(self, snapshot: LabelSnapshot) -> Self:
        """Give a learner with these labels that shares all else, so that threads need no lock."""
        learner = copy(self)
        learner._snapshot = snapshot
        return learner

    def teach(self, position: int, labels: Mapping[str, Any]) -> None:
        """Give one task's labels by question, as `export` writes them, or correct them."""
        (position,) = self._checked_positions([position])
        if given := read_labels(labels, self.config, self.features.texts_of(position)):
            self._taught[position] = self._taught.get(position, {}) | given
            self._snapshot = None

    def rank(
        self,
        count: int | None = None,
        among: Iterable[int] | None = None,
        *,
        chosen: Collection[int] = (),
        barred: Collection[int] = (),
        speed: int | None = None,
    ) -> list[int]:
        """Give untaught tasks by position (in a project, by id): best first, and blank ones last.

        Args:
            count: the most to give; all by default.
            among: the only tasks that may be given. The others still count as part of the pool.
            chosen: tasks that will be labelled first. They are left out; similar ones move back.
            barred: tasks to leave out. Similar ones may still be picked.
            speed: how many labels will come before the next ranking, if not `count`.
        """
        if count is not None and not _is_count(count):
            raise Problem(f"count must be a whole number, 0 or more; got {count!r:.60}.")
        if self._task_count:  # A project's learner knows its tasks by their ids instead.
            chosen, barred = self._checked_positions(chosen), self._checked_positions(barred)
        snapshot, left_out = self.snapshot, set(barred)
        if among is not None:
            left_out |= set(range(self._task_count)).difference(self._checked_positions(among))
        # A skipped task counts as chosen, or it would come first for ever.
        taken = {*chosen, *snapshot.closed, *snapshot.by_task}
        ranked = self.models.rank(snapshot, count, taken=taken, barred=left_out, speed=speed)
        blank = [i for i in self._blank if i not in taken and i not in left_out]
        return (ranked + blank)[:count]

    def predict(self) -> list[Predicted]:
        """Give every task's label and its confidence, by question; {} where nothing is known.

        A label that was taught is given back as it is, with a confidence of 1.
        """
        predicted = self.predict_for(range(self._task_count))
        return [predicted.get(position, {}) for position in range(self._task_count)]

    def predict_for(self, task_ids: Collection[int]) -> dict[int, Predicted]:
        """Like `predict`, for some tasks by their ids."""
        guesses = self.guesses(task_ids)
        predicted = {task_id: self._as_exported(own) for task_id, own in guesses.items()}
        for task_id in self._taught.keys() & task_ids:
            labels = self.config.as_asked(self._taught[task_id])
            taught = {name: Guess(label, 1.0) for name, label in labels.items()}
            whole = self._as_exported(guesses.get(task_id, {}) | taught)
            predicted[task_id] = whole | self._as_exported(taught)  # No guess hides what is taught.
        return predicted

    def guesses(self, task_ids: Collection[int]) -> Guesses:
        """Give the model's own view of each of these tasks, for the questions that have a model."""
        guesses: Guesses = defaultdict(dict)
        for question in self.config.learnt:
            if self._saved is None:
                found = self.models.guesses(
                    question, self.snapshot.form.training(question), task_ids
                )
            else:
                found = self.models.saved_guesses(self._saved.get(question.name))
            for task_id, guess in found.items():
                guesses[task_id][question.name] = guess
        return dict(guesses)

    def _as_exported(self, guesses: Mapping[str, Guess]) -> Predicted:
        config, fitting = self.config, dict(guesses)
        for question in (q for q in config.in_asking_order if q.conditions and q.name in guesses):
            own = guesses[question.name]
            parents = [fitting[p.name] for p in config.parents(question) if p.name in fitting]
            labels = config.as_asked({name: each.label for name, each in fitting.items()})
            if labels[question.name] != own.label:  # As surely hidden as its parents are right.
                weakest = min(parents, key=lambda each: each.confidence, default=own)
                fitting[question.name] = Guess(question.not_asked, weakest.confidence)
            elif own.label == NOT_ASKED and parents and config.is_shown(question, labels):
                fitting[question.name] = Guess(own.rival, own.rival_confidence or 0.0)
        answered = ((q, fitting[q.name]) for q in config.questions if q.name in fitting)
        return {q.name: (q.exported(guess.label), guess.confidence) for q, guess in answered}

    def _checked_positions(self, positions: Iterable[Any]) -> list[int]:
        if not isinstance(positions, Iterable):
            raise Problem(f"Give a list of positions; got {positions!r:.60}.")
        for each in (listed := list(positions)):
            if not (_is_count(each) and each < self._task_count):
                raise Problem(
                    f"{each!r:.60} is no task's position: there are {self._task_count:,} tasks, "
                    "counted from 0."
                )
        return list(map(int, listed))


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0


def _local_options(given: Mapping[str, Any]) -> Options:
    local = names_in(Scope.LEARNER, Scope.FILES, Scope.RANKING)
    if others := [name for name in given if name not in local]:
        known = f"it takes {', '.join(local)}"
        raise WrongOptions({name: f"A Learner has no option {name!r}; {known}." for name in others})
    return parse_options(given)

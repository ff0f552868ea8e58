"""Works out which sub-questions the form shows, by the rules of Label Studio's editor."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from label_ranker.questions import Choices, Label, Question, Taxonomy
from label_ranker.questions.base import PATH_MARK, Condition


class Form:
    """Some of a form's questions. `has_other_choices` says that it has `Choices` beside them."""

    def __init__(self, questions: Sequence[Question], *, has_other_choices: bool) -> None:
        self.questions = _in_asking_order(questions)
        self._has_other_choices = has_other_choices
        self._parents: dict[str, tuple[Question, ...]] = {}

    def parents(self, question: Question) -> tuple[Question, ...]:
        """List the earlier questions that bear on whether this one is shown."""
        if question.name not in self._parents:
            awaited, found = {condition.parent for condition in question.conditions}, []
            for earlier in reversed(self.questions[: self.questions.index(question)]):
                if earlier.name in awaited or ("" in awaited and isinstance(earlier, Choices)):
                    found.append(earlier)
                    awaited |= {condition.parent for condition in earlier.conditions}
            self._parents[question.name] = tuple(reversed(found))
        return self._parents[question.name]

    def shown(self, labels: Mapping[str, Label]) -> dict[str, bool | None]:
        """Tell for each question whether these labels show it, or None if that is unknown."""
        shown: dict[str, bool | None] = {}
        chosen: dict[str, set[str]] = {"": set()}  # Under "", those of all `Choices`.
        for question in self.questions:
            holding = {self._holds(condition, chosen) for condition in question.conditions}
            is_hidden = False in holding
            shown[question.name] = None if None in holding and not is_hidden else not is_hidden
            # An answer that is left behind in a hidden question shows nothing.
            options = set() if is_hidden else _chosen_options(question, labels.get(question.name))
            chosen[question.name] = options
            if isinstance(question, Choices):
                chosen[""].update(options)
        return shown

    def _holds(self, condition: Condition, chosen: Mapping[str, set[str]]) -> bool | None:
        if condition.parent not in chosen:
            return None
        options = chosen[condition.parent]
        is_chosen = not options.isdisjoint(condition.values) if condition.values else bool(options)
        if not is_chosen and not condition.parent and self._has_other_choices:
            return None
        return is_chosen != condition.is_negated


def _chosen_options(question: Question, label: Label | None) -> set[str]:
    """Give the last step of each chosen path, which is all that a condition looks at."""
    if label is None or not isinstance(question, Choices | Taxonomy):
        return set()
    stored = (question.options.get(name, name.split(PATH_MARK)) for name in question.classes(label))
    return {path[-1] if isinstance(path, list) else path for path in stored}


def _in_asking_order(questions: Sequence[Question]) -> tuple[Question, ...]:
    """Sort questions so that each follows its parents, and otherwise keep their order.

    One whose condition names no parent goes as late as it can, as any `Choices` may show it.
    Questions that depend on each other in a circle go last.
    """
    places = {question.name: place for place, question in enumerate(questions)}
    parents = [{condition.parent for condition in question.conditions} for question in questions]
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for place, own in enumerate(parents):
        sorter.add(place, *(places[name] for name in own if name in places))
    with suppress(CycleError):  # It still gives all that no circle holds back.
        sorter.prepare()
    ready: list[tuple[bool, int]] = []
    order = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heappush(ready, ("" in parents[place], place))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    order += sorted(set(range(len(questions))).difference(order))
    return tuple(questions[place] for place in order)

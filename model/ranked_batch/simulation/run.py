"""The entry point: replays every method on every split, and has a judge draw the curves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ranked_batch import checks
from ranked_batch.arrays import Floats, Matrix, Rows
from ranked_batch.pool import Pool
from ranked_batch.simulation import metrics
from ranked_batch.simulation.comparison import BASELINE, Comparison, compare
from ranked_batch.simulation.judges import Judge, find_judge
from ranked_batch.simulation.parallel import ProgressCallback, parallel_map
from ranked_batch.simulation.plan import SPLITS, Plan, make_plan
from ranked_batch.simulation.replay import replay
from ranked_batch.simulation.statistics import LEVEL, area, holm, paired_test

METRICS = ("macro_f1", "accuracy")

Options = Mapping[str, Any]


class Curves(NamedTuple):
    """One method's scores, of shape (splits, points); `recall` has a last axis for the classes.

    With a multi-label y, `accuracy` is the micro-F1 and `recall` the balanced recall.
    """

    accuracy: Floats
    macro_f1: Floats
    recall: Floats


@dataclass(frozen=True)
class Simulation:
    """The result of `simulate`: each method's learning curves, and the plan that they follow."""

    plan: Plan
    classes: Rows  # The class number for each place on the last axis of `recall`.
    curves: dict[str, Curves]
    is_multi_label: bool = False

    def compare(self, metric: str = "macro_f1") -> Comparison:
        """Compare the methods' areas and the labels that they save, by "macro_f1" or "accuracy"."""
        checks.look_up("metric", metric, dict.fromkeys(METRICS))
        scores = {name: getattr(curves, metric) for name, curves in self.curves.items()}
        return compare(self.plan.sizes, scores, overlap=self.plan.overlap, learnt=self.learnt)

    @property
    def learnt(self) -> bool:
        """Whether the judge clearly beats guessing, in the second half of any method's run.

        A guesser's macro-F1 depends on how it spreads its guesses, which a method can sway. Its
        mean recall is always one over the number of classes, or a half with a multi-label y.
        """
        leads = []
        for curves in self.curves.values():
            chance = 0.5 if self.is_multi_label else 1 / np.isfinite(curves.recall).sum(axis=-1)
            leads.append(area(self.plan.sizes, np.nanmean(curves.recall, -1) - chance, start=0.5))
        p_values = holm([paired_test(lead, 0, overlap=self.plan.overlap) for lead in leads])
        return bool(((p_values < LEVEL) & (np.mean(leads, axis=1) > 0)).any())


def simulate(
    X: Matrix,
    y: ArrayLike,
    methods: Mapping[str, Options] | None = None,
    *,
    judge: Any = "auto",
    budget: int | None = None,
    batch: int | None = None,
    start: int = 0,
    splits: int = SPLITS,
    pool_rows: int | None = None,
    test_rows: int | None = None,
    points: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: ProgressCallback = None,
) -> Simulation:
    """Label X again in each method's order and in a random one, and see how fast a model learns.

    Args:
        X: features of shape (rows, columns), dense or sparse, used as given.
        y: a class number for each row, or a multi-label matrix. Rows with -1 are left out.
        methods: options for `rank` by name; by default `{"auto": {}}`. "random" is always added.
        judge: the model that is trained and tested: an estimator as `rank` takes it, or a `Judge`.
        budget: the labels in a run; 600 by default, and never more than the pool.
        batch: the labels between two rankings; by default a run has 8 to 24 rankings.
        start: random labels that every method begins with. They count towards the budget.
        splits: how often to draw a pool and test rows at random.
        pool_rows: the most rows to choose from; by default 5,000, or twice the budget.
        test_rows: the rows held out; by default a third, and 2,000 at most.
        points: how often in a run the judge is trained, at even steps; 8 to 24 by default.
        seed: fixes every random choice.
        workers: the processes to use; None for all cores. The result is the same.
        progress: called with the runs done and the runs in all.

    Raises:
        ValueError: for bad input, naming the value and what is valid.

    Example:
        >>> from sklearn.datasets import load_digits
        >>> simulation = simulate(*load_digits(return_X_y=True), budget=100, splits=2)
        >>> simulation.curves["random"].accuracy.shape
        (2, 12)
    """
    X = checks.check_features(X)
    labels = checks.check_answers(y, X.shape[0])
    plan = make_plan(
        labels,
        budget=budget,
        batch=batch,
        start=start,
        splits=splits,
        pool_rows=pool_rows,
        test_rows=test_rows,
        points=points,
        seed=seed,
    )
    compared = dict({"auto": {}} if methods is None else methods)
    compared[BASELINE] = compared.pop(BASELINE, {"strategy": "random"})
    is_multi_label = labels.ndim == 2
    classes = np.arange(labels.shape[1]) if is_multi_label else np.unique(labels[plan.rows])
    truth = labels if is_multi_label else np.searchsorted(classes, labels)
    run = partial(_run, X, truth, len(classes), plan, find_judge(judge))
    # Split by split, so that a method's bad option fails at once.
    jobs = [(number, options) for number in range(plan.splits) for options in compared.values()]
    runs = parallel_map(run, jobs, workers=workers, progress=progress)
    curves = {
        name: stack_curves(runs[place :: len(compared)]) for place, name in enumerate(compared)
    }
    return Simulation(plan, classes, curves, is_multi_label)


def stack_curves(runs: list[Curves]) -> Curves:
    """One method's curves from several runs, as the splits of one."""
    return Curves(*(np.concatenate(scores) for scores in zip(*runs, strict=True)))


def _run(
    X: Matrix, y: Rows, classes: int, plan: Plan, judge: Judge, job: tuple[int, Options]
) -> Curves:
    number, options = job
    split = plan.split(number)
    places = replay(
        Pool(X[split.pool]),
        y[split.pool],
        batch=plan.batch,
        budget=plan.budget,
        known=np.arange(plan.start),
        seed=split.seed,
        **options,
    )
    order, truth = split.pool[places], y[split.test]
    predictions = judge(X[order], y[order], X[split.test], plan.sizes, split.seed)
    recall = partial(metrics.class_recall, classes=classes)
    for_classes = metrics.accuracy, metrics.macro_f1, recall
    for_marks = metrics.micro_f1, metrics.multi_label_macro_f1, metrics.balanced_recall
    measures: tuple[Callable[..., Floats], ...] = for_marks if y.ndim == 2 else for_classes
    return Curves(*(measure(predictions, truth)[np.newaxis] for measure in measures))

"""What `advise` found for a user's file, in plain words and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ranked_batch.advice.contest import Recommendation
from ranked_batch.advice.run import Advice
from ranked_batch.arrays import Rows
from ranked_batch.checks import UNLABELLED
from ranked_batch.simulation.statistics import Interval

FEW_ROWS = 100  # Advice from fewer labelled rows gets a caveat. Set by judgement.
_UNCLEAR = "makes no clear difference"


@dataclass(frozen=True)
class AdviceReport:
    """Advice on a file. `labels` has each row's index in `names`, or -1 if it has no label."""

    file_name: str
    labels: Rows
    names: list[str]
    advice: Advice

    @property
    def labelled(self) -> Rows:
        """The class numbers of the rows that have a label."""
        return np.extract(self.labels != UNLABELLED, self.labels)

    @property
    def used(self) -> Rows:
        """The class numbers of the rows that the advice rests on."""
        return self.labels[self.advice.rows]

    @property
    def options(self) -> list[str]:
        """The flags that follow the advice."""
        estimator, similarity = self.advice.estimator, self.advice.similarity
        return ["--strategy", "ranked-batch", "--estimator", estimator, "--similarity", similarity]

    def recommendations(self) -> list[str]:
        """Say what to choose, and how much that matters."""
        estimator, similarity = self.advice.estimators.choice, self.advice.similarities.choice
        chosen = [f"Estimator: {_with_ties(estimator)}", f"Similarity: {_with_ties(similarity)}"]
        return [*chosen, self._what_matters()]

    def caveats(self) -> Iterator[str]:
        """Give each reason not to rely on the advice."""
        estimators, similarities = self.advice.estimators, self.advice.similarities
        chosen, accuracy = self.advice.estimator, estimators.accuracy
        if not estimators.beats_guessing:
            commonest = self.names[np.bincount(self.used).argmax()]
            yield (
                f"{chosen} ({accuracy[chosen]:.1%} right) is not clearly more accurate than always "
                f"answering {commonest!r} ({estimators.guess_accuracy:.1%}). Check the label and "
                "feature columns, or label more rows, before you rely on this advice."
            )
        if estimators.more_accurate:
            others = _with_scores(estimators.more_accurate, accuracy)
            yield f"{chosen} ({accuracy[chosen]:.1%} right) is clearly less accurate than {others}."
        for choice, criterion, quality, scores in (
            (estimators.choice, "calibration", "macro-F1", estimators.macro_f1),
            (similarities.choice, "AP-SNR", "MAP", similarities.mean_average_precision),
        ):
            if choice.overruled:
                best = _with_scores([max(scores, key=scores.__getitem__)], scores)
                yield (
                    f"By {criterion} alone {choice.overruled[0]} would win, but its {quality} "
                    f"({scores[choice.overruled[0]]:.1%}) is clearly below that of {best}."
                )
        if self.advice.impact.learnt and self.advice.impact.gain_over_random.high < 0:
            yield "Even with these choices, ranked-batch did clearly worse than a random order."
        if len(self.used) < FEW_ROWS:
            yield f"{len(self.used)} labelled rows are few. Ask again when there are more."

    def document(self) -> dict[str, Any]:
        """Give the advice as JSON data. Scores and gains are shares of 1."""
        advice = self.advice
        estimators, similarities, impact = advice.estimators, advice.similarities, advice.impact
        return {
            "file": self.file_name,
            "estimator": estimators.choice._asdict(),
            "similarity": similarities.choice._asdict(),
            "options": self.options,
            "caveats": list(self.caveats()),
            "labelled_rows": len(self.labelled),
            "rows_used": len(self.used),
            "estimators": {
                name: {
                    "calibration_error": bins.weighted_mse,
                    "unweighted_error": bins.mse,
                    "accuracy": estimators.accuracy[name],
                    "macro_f1": estimators.macro_f1[name],
                    "bins": {field: values.tolist() for field, values in bins._asdict().items()},
                }
                for name, bins in estimators.reliability.items()
            },
            "similarities": {
                name: {"ap_snr": ratio, "map": similarities.mean_average_precision[name]}
                for name, ratio in similarities.ap_snr.items()
            },
            "factorial": {
                "beats_guessing": impact.learnt,
                "variation": impact.shares._asdict(),
                "estimator_gain": impact.estimator_gain._asdict(),
                "similarity_gain": impact.similarity_gain._asdict(),
                "gain_over_random": impact.gain_over_random._asdict(),
                "splits": impact.plan.splits,
                "pool_rows": impact.plan.pool_rows,
                "batch": impact.plan.batch,
            },
        }

    def _what_matters(self) -> str:
        impact = self.advice.impact
        if not impact.learnt:
            return "How much they matter is unknown: in a short trial, nothing beat guessing."
        estimator, similarity = _effect(impact.estimator_gain), _effect(impact.similarity_gain)
        if estimator == similarity == _UNCLEAR:
            return "In a short trial, neither clearly beat random numbers in its place."
        return f"Against random numbers, the estimator {estimator} and the similarity {similarity}."


def standing(name: str, choice: Recommendation, quality: str) -> str:
    """Say how one candidate fared: recommended, tied, ruled out for its `quality`, or ''."""
    if name in choice.weak:
        return f"ruled out: low {quality}"
    return "recommended" if name == choice.name else "tied" if name in choice.tied else ""


def _effect(gain: Interval) -> str:
    if gain.low <= 0 <= gain.high:
        return _UNCLEAR
    return f"{'gains' if gain.mean > 0 else 'loses'} {100 * abs(gain.mean):.1f} points"


def _with_ties(choice: Recommendation) -> str:
    return choice.name + (f" (tied with {_listed(choice.tied)})" if choice.tied else "")


def _with_scores(names: list[str], scores: Mapping[str, float]) -> str:
    return _listed([f"{name} ({scores[name]:.1%})" for name in names])


def _listed(names: list[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last

"""The thesis's tables by number. Equal runs are computed once, whichever tables share them."""

from functools import partial

from benchmarks.thesis.layouts import MACRO_F1, Choice, Correlation, Factorial, Layout, Versus
from benchmarks.thesis.trial import Run, Trial

ESTIMATORS = ("knn", "rocchio", "gaussian-nb")
SIMILARITIES = ("chebyshev", "cosine", "euclidean", "manhattan")

RANDOM = Run(strategy="random")
UNCERTAINTY = Run(batch=1, strategy="uncertainty")
BRINKER = Run(batch=5, strategy="brinker")


def _macro_f1(option: str, trial: Trial, name: str) -> float:
    run = Run(batch=1, **{"similarity": "euclidean", option: name})
    return trial.areas(run)[MACRO_F1]


AP_SNR = Choice("AP-SNR of each similarity", SIMILARITIES, Trial.ap_snr, digits=2)
BY_SIMILARITY = Choice(
    "Macro-F1 area with each similarity", SIMILARITIES, partial(_macro_f1, "similarity"), digits=2
)

TABLES: dict[str, Layout] = {
    "4.2": Choice(
        "Calibration error of each estimator", ESTIMATORS, Trial.calibration_error, 4, sign=-1
    ),
    "4.3": Choice(
        "Macro-F1 area with each estimator", ESTIMATORS, partial(_macro_f1, "estimator"), digits=2
    ),
    "4.4": AP_SNR,
    "4.5": BY_SIMILARITY,
    "4.6": Correlation("AP-SNR against the macro-F1 area", AP_SNR, BY_SIMILARITY),
    "4.7": Factorial("Share of the variation that each factor explains"),
    "4.8": Versus("One ranking: random first row → central", Run(cold_start="random"), Run()),
    "4.9": Versus("One ranking: random first 20% → central", Run(cold_start=0.2), Run()),
    "4.10": Versus(
        "One label at a time: random first row → central",
        Run(batch=1, cold_start="random"),
        Run(batch=1),
    ),
    "4.11": Versus("No labels: random order → one ranking", RANDOM, Run()),
    "4.12": Versus(
        "Half labelled: random order → one ranking",
        Run(strategy="random", known_share=0.5),
        Run(known_share=0.5),
    ),
    "4.13": Versus("Uncertainty sampling → one ranking with no labels", UNCERTAINTY, Run()),
    "4.14": Versus(
        "One label at a time: uncertainty sampling → ranked batch", UNCERTAINTY, Run(batch=1)
    ),
    "4.14-speed": Versus(
        'Table 4.14 with alpha="speed", which the thesis proposes and does not run',
        UNCERTAINTY,
        Run(batch=1, alpha="speed"),
    ),
    "4.15": Versus("Brinker's batches of 5 → one ranking with no labels", BRINKER, Run()),
    "4.16": Versus("Batches of 5: Brinker's → ranked batch", BRINKER, Run(batch=5)),
}

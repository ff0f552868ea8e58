"""scikit-activeml's strategies, with their default settings. `make bench` installs it."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone

from ranked_batch.arrays import Floats, Rows

PEERS = ("Margin", "Falcun", "MaxHerding")


def peer_order(
    name: str, X: Floats, truth: Rows, judge: Any, *, batch: int, budget: int, seed: int
) -> Rows:
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import Falcun, MaxHerding, UncertaintySampling

    common = {"missing_label": -1, "random_state": seed}
    model = {
        "clf": SklearnClassifier(
            clone(judge).set_params(random_state=seed), classes=np.unique(truth), **common
        )
    }
    strategy, arguments = {
        "Margin": (UncertaintySampling("margin_sampling", **common), model),
        "Falcun": (Falcun(**common), model),
        "MaxHerding": (MaxHerding(**common), {}),
    }[name]
    y = np.full(len(X), -1)
    order: list[int] = []
    with warnings.catch_warnings(action="ignore"):  # It warns of each fit to too few labels.
        while len(order) < budget:
            order.extend(strategy.query(X, y, batch_size=batch, **arguments))
            y[order] = truth[order]
    return np.array(order)

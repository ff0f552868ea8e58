"""A logistic regression for each column of a 0/1 matrix, all fitted in the same matrix products.

The objective is scikit-learn's. The solver is Polak and Ribière's conjugate gradients, in which
each column has its own direction and step, so a hard one does not hold back the others.
"""

import numpy as np

from ranked_batch.arrays import Floats, Marks, Matrix

# These are set by judgement; a test holds the fit to scikit-learn's.
TOLERANCE = 1e-2  # The fit ends when the gradient has shrunk to this share of the first.
LONGEST_STEP = 4  # In logits. Newton's step is far too long where a sigmoid is flat.
LARGEST_LOGIT = 60  # So that float32 neither overflows nor slows down on denormal numbers.
TINY = np.float32(1e-30)  # Keeps divisors above zero.


def sigmoid(logits: Floats) -> Floats:
    """Turn log odds into probabilities, several times quicker than SciPy's `expit`."""
    return np.asarray(1 / (1 + np.exp(-logits.clip(-LARGEST_LOGIT, LARGEST_LOGIT))))


def fit_sigmoids(
    X: Matrix, marks: Marks, weights: Floats | None, *, C: float, most_steps: int = 100
) -> tuple[Floats, Floats]:
    """Fit each column of `marks`. Returns coefficients (X's columns by classes) and intercepts."""
    X, targets = X.astype(np.float32, copy=False), marks.astype(np.float32)
    trust = (np.ones(len(targets)) if weights is None else weights).astype(np.float32)
    total, trust_by_row = trust.sum(), trust[:, np.newaxis]
    # Centring parts the intercepts from the coefficients. It is implicit, so sparse stays sparse.
    centre = (trust @ X) / total
    spreads = (trust @ X**2 - total * centre**2).clip(min=0)
    rates = ((trust @ targets) / total).clip(1e-4, 1 - 1e-4)
    # The intercepts are the last row, here and in all arrays of this shape.
    unknowns = np.zeros((X.shape[1] + 1, len(rates)), np.float32)
    unknowns[-1] = np.log(rates / (1 - rates))
    curvatures = np.outer(np.append(spreads, total), rates * (1 - rates))
    curvatures[:-1] += 1 / C
    logits = np.tile(unknowns[-1], (len(targets), 1))
    direction, last = np.zeros_like(unknowns), np.zeros_like(unknowns)
    last_size: Floats = np.full(len(rates), np.inf, np.float32)
    first_size = last_size
    for count in range(most_steps):
        probabilities = sigmoid(logits)
        errors = (probabilities - targets) * trust_by_row
        gradient = np.vstack([X.T @ errors, errors.sum(axis=0)])
        gradient[:-1] += unknowns[:-1] / C - np.outer(centre, gradient[-1])
        scaled = gradient / curvatures
        size = _dots(gradient, scaled) + TINY
        first_size = first_size if count else size
        if (size <= TOLERANCE**2 * first_size + TINY).all():
            break
        direction *= ((size - _dots(gradient, last)) / last_size).clip(0, 2)
        direction -= scaled
        last, last_size = scaled, size

        change = X @ direction[:-1] + (direction[-1] - centre @ direction[:-1])
        trusted_change = change * trust_by_row
        slope, penalty = _dots(gradient, direction), _dots(direction[:-1], direction[:-1]) / C
        bend = _dots(probabilities * (1 - probabilities) * change, trusted_change) + penalty
        reach = LONGEST_STEP / (np.abs(change).max(axis=0) + 1e-6)
        step = (-slope / (bend + TINY)).clip(-reach, reach)
        # The slope at Newton's step shows by how much it falls short or overshoots.
        rise = _dots(sigmoid(logits + step * change) - probabilities, trusted_change)
        step *= np.abs(slope) / np.maximum(np.abs(rise + step * penalty), np.abs(slope) / 2 + TINY)
        unknowns += step * direction
        logits += step * change
    return unknowns[:-1], unknowns[-1] - centre @ unknowns[:-1]


def _dots(left: Floats, right: Floats) -> Floats:
    """The dot product of each left column with the right column in the same place."""
    return np.asarray(np.einsum("ij,ij->j", left, right))

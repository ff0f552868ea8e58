"""The one choice that is still open in a multi-label row, so that single-label measures apply.

Taking each class alone, as yes or no, loses to random order: it dwells on the commonest classes'
boundaries and never finds the rows for which the model has no class at all.
"""

import numpy as np

from ranked_batch.arrays import Floats, Marks, as_shares

LEAST_PROBABILITY = 1e-9  # So that a row never has nothing to choose from.


def open_choice(probabilities: Floats, marks: Marks) -> Floats:
    """Turn each class's no and yes into the chances of the row's last mark, with "none" last.

    Of the classes that the model would mark, all but the least likely count as settled. `marks`
    are the answers so far: an empty answer is only as likely as they show it to be.
    """
    yes = -np.sort(-probabilities[..., 1], axis=1)
    has_settled = yes[:, 1] > 0.5
    yes[:, :-1] *= yes[:, 1:] <= 0.5
    none = (1 - yes).prod(axis=1) * np.where(has_settled, 1, 1 - marks.any(axis=1).mean())
    return as_shares(np.column_stack([yes, none]) + LEAST_PROBABILITY)

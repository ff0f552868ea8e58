"""Finds the tasks whose votes agree and are still more likely wrong than right.

A model that dissents is often just wrong itself. To take 10% of the votes for mistakes because
people usually make so many would list the model's errors in a project that has none. So a label is
suspect only if it stays so when workers make as few mistakes as the votes allow.
"""

from typing import Any

import numpy as np

from ranked_batch.arrays import Floats
from ranked_batch.crowd.opinions import best_scale
from ranked_batch.crowd.question import VotedQuestion

# How much more careful than inferred the workers may be; see `VotedQuestion`. Nobody is taken to be
# perfect, or a few blatant mistakes would pass for the model's.
CARES = (-0.3, -0.15, -0.07, 0, 0.3, 0.5, 0.7, 0.8)
# These two were chosen on simulated annotators of real texts, so that true labels
# give a nearly empty list, and over half of any other list is wrong.
WORSE_FIT = 1.0  # The loss in log likelihood that the votes still allow.
LIKELY_WRONG = 0.7  # The chance of being wrong from which a label is suspect.


def find_suspects(question: VotedQuestion, scores: Floats) -> Any:
    """For each task whose votes agree, whether they are likely wrong. `scores` have any scale."""
    best_fit, allowed = -np.inf, (0.0, 0.0)
    for care in CARES:
        scale, fit = best_scale(question, scores, care)
        if fit >= best_fit - WORSE_FIT:
            best_fit, allowed = max(fit, best_fit), (scale, care)
        elif care > 0:
            break  # More care would fit worse still.
    scale, care = allowed
    return question.doubts(scores * np.float32(scale), care) > LIKELY_WRONG

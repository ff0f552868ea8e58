"""Measures of distance between rows. A new similarity is one file and one entry here."""

from collections.abc import Callable

from ranked_batch.arrays import Matrix
from ranked_batch.spaces.base import Space
from ranked_batch.spaces.cosine import AbsoluteCosine

SpaceType = Callable[[Matrix], Space]

SIMILARITIES: dict[str, SpaceType] = {"cosine": AbsoluteCosine}

"""Measures of distance between rows. A new similarity is one file and one entry here."""

from collections.abc import Callable

from ranked_batch.arrays import Matrix
from ranked_batch.spaces.base import Space
from ranked_batch.spaces.by_column import Chebyshev, Manhattan
from ranked_batch.spaces.cosine import AbsoluteCosine
from ranked_batch.spaces.euclidean import Euclidean

SpaceType = Callable[[Matrix], Space]

SIMILARITIES: dict[str, SpaceType] = {
    "chebyshev": Chebyshev,
    "cosine": AbsoluteCosine,
    "euclidean": Euclidean,
    "manhattan": Manhattan,
}

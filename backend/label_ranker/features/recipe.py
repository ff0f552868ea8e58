"""All that features learn from a pool, with which other tasks get rows of the same meaning."""

from dataclasses import dataclass

from label_ranker.features.encoding import Fitted
from label_ranker.features.tables.splitting import FieldLayout


@dataclass(frozen=True)
class VectorRecipe:
    """For users' own vectors: their length, and what scales them to about unit length."""

    length: int
    scale: float


@dataclass(frozen=True)
class ContentRecipe:
    """For tasks' content: what each field is, and what was `fitted` by each kind's encoder."""

    layout: FieldLayout
    fitted: dict[str, Fitted | None]


Recipe = VectorRecipe | ContentRecipe

"""What is learnt from a pool, so that other tasks can get features of the same meaning."""

from dataclasses import dataclass

from label_ranker.features.encoding import Fitted
from label_ranker.features.tables.splitting import FieldLayout


@dataclass(frozen=True)
class VectorRecipe:
    """The recipe for users' own vectors: their length, and what scales them to about 1."""

    length: int
    scale: float


@dataclass(frozen=True)
class ContentRecipe:
    """The recipe for all other data: what each field is, and what each encoder has learnt."""

    layout: FieldLayout
    fitted: dict[str, Fitted | None]


Recipe = VectorRecipe | ContentRecipe

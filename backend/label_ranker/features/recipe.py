"""All that features learn from a pool, with which other tasks get rows of the same meaning."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from label_ranker.features.fitting import Fitted
from label_ranker.features.tables.columns import Columns, Layout


@dataclass(frozen=True)
class VectorRecipe:
    length: int
    scale: float


@dataclass(frozen=True)
class ContentRecipe:
    """`texts` and `images` are None if the pool had none."""

    layout: Layout
    texts: Fitted | None
    images: Fitted | None


Recipe = VectorRecipe | ContentRecipe


def assembled(columns: Columns, blocks: list[Any], rows: list[int]) -> Any:
    """One matrix from these rows of the table, and the blocks of their texts and images."""
    if blocks:
        return columns.beside_text(_side_by_side(blocks), rows)
    # With nothing to tell tasks apart, they still need an order.
    return columns.table if columns.table_fields else np.zeros((len(rows), 1), np.float32)


def _side_by_side(blocks: list[Any]) -> Any:
    if len(blocks) == 1:
        return blocks[0]
    is_sparse = any(map(sparse.issparse, blocks))
    return normalize(sparse.hstack(blocks, format="csr") if is_sparse else np.hstack(blocks))

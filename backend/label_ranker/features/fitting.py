"""An encoder's two steps: the slow one on each item alone, and the one that needs the pool."""

from collections.abc import Sequence
from typing import Any, Protocol


class Fitted(Protocol):
    """What was learnt from a pool. It is a dataclass of plain values, so that it can be saved."""

    def matrix(self, encoded: Sequence[bytes]) -> Any:
        """A row for each item, in the pool or not, that depends on no other item."""


class PoolEncoder(Protocol):
    name: str

    def fit(self, encoded: Sequence[bytes]) -> tuple[Fitted, Any]:
        """What a pool of at least one item teaches, and its matrix.

        Rows are dense or sparse float32 of about unit length, or zeros for an empty text.
        """

    def matrix(self, encoded: Sequence[bytes]) -> Any:
        return self.fit(encoded)[1]

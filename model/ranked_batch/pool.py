"""The object that callers keep between rankings of the same rows."""

from ranked_batch.arrays import Matrix
from ranked_batch.checks import check_features, check_seed
from ranked_batch.memory import Memory
from ranked_batch.method import find_method
from ranked_batch.process_settings import one_core


class Pool:
    """Features that are checked once, to pass to `rank` in place of X round after round.

    It remembers the work that does not depend on labels, and each row's nearest labelled row.
    Threads may share it. A dense X is not copied, so leave it unchanged while the pool is in use.
    """

    def __init__(self, X: Matrix) -> None:
        self.memory = Memory(check_features(X))

    def __len__(self) -> int:
        return len(self.memory)

    def prepare(self, strategy: str = "auto", seed: int = 0, *, similarity: str = "cosine") -> None:
        """Do now the heavy work that the first `rank` with these options would do."""
        method = find_method(strategy=strategy, similarity=similarity)
        seed = check_seed(seed)
        with one_core():
            if len(self) and "similarity" in method.strategy.uses:
                self.memory.space(method.similarity)
            if len(self) and method.strategy.prepare:
                method.strategy.prepare(self.memory, seed)


def as_pool(X: Pool | Matrix) -> Pool:
    """The pool itself, or a new one for a matrix."""
    return X if isinstance(X, Pool) else Pool(X)

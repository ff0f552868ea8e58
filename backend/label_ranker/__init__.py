"""label-ranker: keeps a Label Studio project serving its most useful task next."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from label_ranker.learning.learner import Learner

__all__ = ["Learner"]


def __getattr__(name: str) -> Any:
    """Load `Learner` on first use, as scikit-learn would slow the start of every command."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from label_ranker.learning.learner import Learner

    return Learner

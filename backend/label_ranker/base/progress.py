"""The callback through which slow work reports how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # The steps done, and the steps in all.

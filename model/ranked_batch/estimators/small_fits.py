"""Process-wide settings that hold while any thread is fitting a classifier."""

import warnings
from contextlib import ExitStack
from functools import cache
from threading import Lock

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController


class _SmallFit:
    """One BLAS thread, and no warnings about what is normal with few labels.

    NumPy's and SciPy's thread pools fight over the cores in a small fit and make it several times
    slower. Both settings are global, so the first thread in sets them and the last one out
    restores them; a plain lock would make a short ranking wait for another's fit.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._fits = 0
        self._settings = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._fits:
                self._settings.enter_context(_thread_pools().limit(limits=1))
                self._settings.enter_context(warnings.catch_warnings())
                warnings.simplefilter("ignore", ConvergenceWarning)
                warnings.filterwarnings("ignore", "The number of unique classes is greater")
            self._fits += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._fits -= 1
            if not self._fits:
                self._settings.close()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


SMALL_FIT = _SmallFit()

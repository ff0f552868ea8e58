"""Process-wide settings that hold while any thread needs them: thread pools and warnings."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from threading import Lock

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController


class _Shared:
    """A global setting that the first thread in makes and the last one out undoes.

    Threads that each saved and restored it could leave it set for good, and holding a lock
    throughout would make a short ranking wait for a long one.
    """

    def __init__(self, setting: Callable[[], AbstractContextManager[object]]) -> None:
        self._setting = setting
        self._lock = Lock()
        self._users = 0
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._setting())
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


@cache
def _thread_pools(user_api: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=user_api)


@contextmanager
def _ignore_few_label_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes is greater")
        yield


QUIET_FIT = _Shared(_ignore_few_label_warnings)
_ONE_BLAS_THREAD = _Shared(lambda: _thread_pools("blas").limit(limits=1))


@contextmanager
def one_core() -> Iterator[None]:
    """Keep the numerical libraries to the calling thread.

    A ranking is thousands of small products, over which NumPy's, SciPy's and OpenMP's thread
    pools fight for the cores. Large work is shared out block by block instead, in `cores`.
    """
    # OpenMP's limit belongs to the calling thread, so it needs no sharing.
    with _ONE_BLAS_THREAD, _thread_pools("openmp").limit(limits=1):
        yield

"""Shares blocks of a large computation between the cores."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count

from ranked_batch.arrays import Floats, Rows, blocks

# These are set by judgement.
MOST_THREADS = 8  # More would mostly wait for memory and for the interpreter's lock.
ROW_BLOCK = 2048  # The most rows in one thread's piece of work, which bounds its memory.
PAIRS_WORTH_A_THREAD = 400_000  # Fewer distances than this are not worth handing over.


_own = threading.local()


def on_all_cores[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Run `work` on each item in threads, and return the same results on any number of cores."""
    items = list(items)
    if len(items) < 2 or getattr(_own, "is_worker", False):
        return [work(item) for item in items]
    # Each caller has workers of its own, so that a short ranking never queues behind a long one.
    # They are kept, as a ranking shares out work hundreds of times, but do not survive a fork.
    if getattr(_own, "process", None) != os.getpid():
        _own.workers = ThreadPoolExecutor(min(cpu_count(), MOST_THREADS), initializer=_mark_worker)
        _own.process = os.getpid()
    return list(_own.workers.map(work, items))


def row_blocks(length: int, pairs_per_row: int = 0) -> Iterator[slice]:
    """Cut rows into blocks to share out, smaller ones if few rows are each compared with many."""
    worth_a_thread = PAIRS_WORTH_A_THREAD // max(pairs_per_row, 1)
    return blocks(length, min(ROW_BLOCK, max(worth_a_thread, -(-length // 4), 1)))


def by_blocks(work: Callable[[Rows], Floats], rows: Rows, pairs_per_row: int = 0) -> Floats:
    """Compute `work(rows)` block by block on all cores. It must treat each row alone."""
    parts = on_all_cores(lambda block: work(rows[block]), row_blocks(len(rows), pairs_per_row))
    return np.concatenate(parts) if parts else np.empty(0)


def _mark_worker() -> None:
    _own.is_worker = True

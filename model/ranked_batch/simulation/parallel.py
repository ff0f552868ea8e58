"""Runs independent jobs on all cores."""

from collections.abc import Callable, Sequence

from joblib import Parallel, delayed

from ranked_batch.process_settings import one_core

ProgressCallback = Callable[[int, int], object] | None  # Told the jobs done and the jobs in all.


def parallel_map[Job, Result](
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    progress: ProgressCallback = None,
) -> list[Result]:
    """Run `work` on each job in `workers` processes (None: all cores), and keep the order."""
    report = progress or (lambda done, total: None)
    results: list[Result] = []
    report(0, len(jobs))
    run = Parallel(n_jobs=-1 if workers is None else workers, return_as="generator")
    for result in run(delayed(_on_one_core)(work, job) for job in jobs):
        results.append(result)
        report(len(results), len(jobs))
    return results


def _on_one_core[Job, Result](work: Callable[[Job], Result], job: Job) -> Result:
    # Sums then round the same, however many workers share the machine.
    with one_core():
        return work(job)

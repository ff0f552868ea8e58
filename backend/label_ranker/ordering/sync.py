"""Keeps our copy of a project's tasks in step with Label Studio.

Every call reads the latest changes, which is all that a live round needs. Slower reads go as a
sweep, one page a call, so that they never hold up the order: the first load, a flood of changes,
a search for deleted tasks, and a second look at the last minute for writes that committed late.

Times in the cursor are on Label Studio's clock, and never pass it: new changes would then be dated
before the cursor, and be missed. Tasks that are dated in the future are followed on their own.
"""

import time
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel

from label_ranker.base.digests import digest
from label_ranker.base.storable import storable_result
from label_ranker.label_studio import payloads
from label_ranker.label_studio.client import LabelStudio, Result
from label_ranker.label_studio.filters import updated_between
from label_ranker.labelling.defaults import read_defaults
from label_ranker.labelling.read_task import read_task
from label_ranker.options.table import OPTIONS, Stale
from label_ranker.store import Store
from label_ranker.store.states import Phase
from label_ranker.store.tables import Project

# Set by judgement. Label Studio lists a few thousand tasks a second at best.
_LATEST_PAGE = 500  # More changes than this in one round are a flood, and go to a sweep.
_SWEEP_PAGE = 5_000  # Tasks in a page of a sweep, while nobody labels in our order yet.
_SWEEP_PAGE_WHEN_LIVE = 1_000  # Fewer, as the page holds up a round and competes with annotators.
_QUICK_OVERLAP = timedelta(seconds=2)  # Each read goes back this far, for writes in flight.
_SLOWEST_COMMIT = timedelta(minutes=1)  # The second look finds writes that commit this late.
# We know Label Studio's time only to the second, and it runs on while a request waits.
_CLOCK_SLACK = timedelta(seconds=5)
_FULL_SWEEP_SECONDS = 24 * 3600  # All is read this often: some bulk edits leave `updated_at` alone.
_TASKS_REREAD_A_SECOND = 200  # The average rate of rereading while another model keeps writing.
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Sweep(BaseModel):
    """A read by ascending id of all that changed from `since` to `until`, or of everything."""

    since: datetime | None = None
    until: datetime | None = None
    after_id: int = 0
    is_second_look: bool = False


class Future(BaseModel):
    """The tasks that are dated in the future, as they stood when we last read them."""

    count: int = 0
    newest: datetime = _LONG_AGO


class Cursor(BaseModel):
    """How far we have read a project. It is stored with the project."""

    reading_key: str = ""
    start_over_at: float = 0.0
    newest: datetime = _LONG_AGO
    read_from: datetime = _LONG_AGO
    # Nothing older than `settled` can still turn up. `mark` settles a minute after `marked_at`.
    settled: datetime = _LONG_AGO
    mark: datetime = _LONG_AGO
    marked_at: float = 0.0
    sweeps: list[Sweep] = []
    future: Future = Future()
    other_models: dict[str, str] = {}  # As they stood when the last full sweep began.
    predictions_read_at: float = 0.0


def sync(
    label_studio: LabelStudio, store: Store, project: Project, remote: payloads.Project
) -> bool:
    """Read what changed, and return whether more is left to read."""
    reader = _Reader(label_studio, store, project, remote)
    may_have_guesses = project.options.prelabel and project.label_config
    if may_have_guesses and reader.config.questions != project.config.questions:
        store.prelabels(project.id).forget_guesses()  # They may no longer be valid.
        store.retrain(project.id).request(by_admin=False)
    cursor = reader.advance(_SWEEP_PAGE_WHEN_LIVE if project.phase == Phase.LIVE else _SWEEP_PAGE)
    is_loading = any(not sweep.is_second_look for sweep in cursor.sweeps)
    store.facts(project.id).note_sync(remote, cursor.model_dump(mode="json"), is_loading)
    return bool(cursor.sweeps)


def unread_changes(label_studio: LabelStudio, project: Project) -> list[payloads.Task]:
    """Fetch the tasks that the next sync would read first. Nothing is saved."""
    cursor = Cursor(**project.cursor)
    until = label_studio.now() + _CLOCK_SLACK if cursor.future.count else None
    page = label_studio.latest_tasks(project.id, cursor.read_from, until, limit=_SWEEP_PAGE)
    return page.tasks


class _Reader:
    """One call of `sync`: it saves the tasks that it reads, and moves a copy of the cursor."""

    def __init__(
        self, label_studio: LabelStudio, store: Store, project: Project, remote: payloads.Project
    ) -> None:
        self._id, self._project, self._remote = project.id, project, remote
        self.config = project.options.config(remote.label_config)
        self._defaults = read_defaults(remote.label_config)
        self._origins = project.origins(remote.task_number)
        self._label_studio = label_studio.with_predictions(project.needs_predictions)
        self._tasks, self._prelabels = store.tasks(project.id), store.prelabels(project.id)
        self._cursor = Cursor(**project.cursor)

    def advance(self, page_size: int) -> Cursor:
        """Read the latest changes or start over, then read one page of any sweep."""
        key = self._reading_key()
        if self._cursor.reading_key not in ("", key):
            # Label Studio may still be reopening tasks, so read everything once more soon.
            self._start_over(key, again_in=_SLOWEST_COMMIT.total_seconds())
        elif self._cursor.newest > self._label_studio.now() + _SLOWEST_COMMIT:
            # Its clock was set back, or an older version let the cursor run ahead. There is no
            # telling since when changes have been missed.
            self._start_over(key, again_in=_FULL_SWEEP_SECONDS)
        elif time.time() > self._cursor.start_over_at and not self._cursor.sweeps:
            self._start_over(key, again_in=_FULL_SWEEP_SECONDS)
        else:
            self._read_latest()
        if not self._cursor.sweeps:
            self._plan_sweep()
        if self._cursor.sweeps:
            self._sweep_one_page(self._cursor.sweeps[0], page_size)
        return self._cursor

    def _reading_key(self) -> str:
        """Digest the settings that change how tasks are read, but move no `updated_at`."""
        project, remote = self._project, self._remote
        closing = remote.maximum_annotations, remote.overlap_cohort_percentage, remote.skip_queue
        predictions = project.needs_predictions, project.copied_version
        forms = repr(self._defaults), project.original.model_version
        options = [value for name, value in project.options if OPTIONS[name].stale == Stale.TASKS]
        reviewers = self._origins.reviewers
        return digest([repr(self.config), closing, predictions, forms, options, reviewers]).hex()

    def _start_over(self, key: str, again_in: float) -> None:
        latest = self._label_studio.latest_tasks(self._id, since=None, limit=1).tasks
        newest = latest[0].updated_at if latest else _LONG_AGO
        future = self._future(self._horizon()) if newest > self._horizon() else Future()
        newest = min(newest, self._label_studio.now())
        self._cursor = Cursor(
            reading_key=key,
            start_over_at=time.time() + again_in,
            newest=newest,
            read_from=newest,
            settled=newest - _SLOWEST_COMMIT,
            mark=newest,
            marked_at=time.time(),
            sweeps=[Sweep()],
            future=future,
            other_models=self._project.other_models,
        )

    def _read_latest(self) -> None:
        cursor, asked_at = self._cursor, self._label_studio.now()
        page = None if cursor.future.count else self._latest(since=cursor.read_from)
        until = self._horizon()
        if page is None or any(task.updated_at > until for task in page.tasks):
            # Tasks of the future would fill this page in every round.
            page = self._latest(since=cursor.read_from, until=until)
            self._read_future(until)
        self._save(page.tasks)
        newest = max([cursor.newest, *(task.updated_at for task in page.tasks)])
        cursor.newest = max(cursor.newest, min(newest, asked_at))
        if page.has_more:
            self._add_sweep(Sweep(since=cursor.read_from, until=until))
            cursor.read_from = cursor.newest
        else:
            cursor.read_from = max(cursor.read_from, cursor.newest - _QUICK_OVERLAP)

    def _read_future(self, horizon: datetime) -> None:
        """Read the tasks that have been given a date past `horizon` since the last round.

        "Delete Annotations" does that where Label Studio's time zone is ahead of UTC.
        """
        known, found = self._cursor.future, self._future(horizon)
        explained = known.count
        if found.newest > known.newest:
            since = max(known.newest, horizon)
            page = self._latest(since=since)
            self._save(page.tasks)
            explained += page.total
            if page.has_more:
                self._add_sweep(Sweep(since=since))
        if found.count > explained:
            self._add_sweep(Sweep(since=horizon))
        self._cursor.future = found

    def _future(self, horizon: datetime) -> Future:
        page = self._label_studio.latest_tasks(self._id, since=horizon, limit=1)
        return Future(count=page.total, newest=page.tasks[0].updated_at) if page.tasks else Future()

    def _horizon(self) -> datetime:
        """The time after which a task's date is in the future."""
        return self._label_studio.now() + _CLOCK_SLACK

    def _latest(self, since: datetime, until: datetime | None = None) -> payloads.TaskPage:
        return self._label_studio.latest_tasks(self._id, since, until, limit=_LATEST_PAGE)

    def _add_sweep(self, sweep: Sweep) -> None:
        """Queue a sweep, or widen the last one if that has not begun.

        One flood can show in several rounds, as the cursor waits for the clock to pass it.
        """
        sweeps = self._cursor.sweeps
        last = sweeps[-1] if sweeps else None
        if last and last.since and sweep.since and not (last.after_id or last.is_second_look):
            last.since = min(last.since, sweep.since)
            last.until = last.until and sweep.until and max(last.until, sweep.until)
        else:
            sweeps.append(sweep)

    def _plan_sweep(self) -> None:
        cursor = self._cursor
        if self._count_differs():
            cursor.sweeps.append(Sweep())
        elif self._predictions_may_be_unread():
            cursor.sweeps.append(Sweep(is_second_look=True))
            cursor.other_models = self._project.other_models
            cursor.predictions_read_at = time.time()
        elif time.time() - cursor.marked_at > _SLOWEST_COMMIT.total_seconds():
            if cursor.settled < cursor.mark:
                until = self._horizon()
                cursor.sweeps.append(Sweep(since=cursor.settled, until=until, is_second_look=True))
            cursor.settled, cursor.mark = cursor.mark, cursor.newest
            cursor.marked_at = time.time()
            cursor.read_from = max(cursor.read_from, cursor.settled)

    def _predictions_may_be_unread(self) -> bool:
        """Tell whether predictions that we use changed in bulk, which moves no `updated_at`."""
        project, cursor = self._project, self._cursor
        now, then = project.other_models, cursor.other_models
        changed = {version for version in now | then if now.get(version) != then.get(version)}
        copied = changed if project.copied_version is None else changed & {project.copied_version}
        is_copied = bool(copied) and not project.options.prelabel
        rest = self._remote.task_number / _TASKS_REREAD_A_SECOND
        is_rested = time.time() - cursor.predictions_read_at > rest
        return is_rested and (is_copied or (self.config.takes_scores and bool(changed)))

    def _count_differs(self) -> bool:
        stored = self._tasks.count()
        if stored == self._remote.task_number:
            return False
        # Asked twice, as tasks may have arrived between the first count and our read.
        return stored != self._label_studio.project(self._id).task_number

    def _sweep_one_page(self, sweep: Sweep, size: int) -> None:
        period, after_id = updated_between(sweep.since, sweep.until), sweep.after_id
        page = self._label_studio.tasks_by_id(self._id, *period, after_id=after_id, limit=size)
        self._save(page.tasks)
        last_id = page.tasks[-1].id if page.has_more else None
        if sweep.since is None:
            known = self._tasks.ids(above=sweep.after_id, up_to=last_id)
            self._tasks.delete(sorted(set(known) - {task.id for task in page.tasks}))
        if last_id is None:
            self._cursor.sweeps.pop(0)
        else:
            sweep.after_id = last_id

    def _save(self, page: list[payloads.Task]) -> None:
        project = self._project
        # First, so that no task can get a slot before its pre-label is known.
        self._prelabels.save({task.id: self._starting_result(task) for task in page})
        self._tasks.save(
            [read_task(task, self.config, project.copied_version, self._origins) for task in page]
        )

    def _starting_result(self, task: payloads.Task) -> Result:
        """Give what a task's slot must hold for its form to open as it would without us."""
        project = self._project
        theirs = task.others_predictions
        if theirs and project.options.prelabel:
            theirs = []
        elif theirs:
            version = project.original.model_version
            chosen = [each for each in theirs if each.model_version == version]
            # Where both ways in show our slot, it follows "Label All Tasks".
            theirs = chosen or (theirs if project.copied_version is None else [])
        newest = max(theirs, key=lambda each: each.id, default=None)
        result = newest.result if newest else self._defaults.result(task.data)
        return storable_result(result if isinstance(result, list) else [])

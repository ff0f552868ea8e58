"""The schema. Every change here needs a migration in migrations/versions. Times are Unix times."""

from typing import Any, ClassVar, cast

from sqlalchemy import JSON, BigInteger, Double, Enum, ForeignKey, Index, String, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from label_ranker.label_studio.payloads import ServingSettings
from label_ranker.labelling.config import LabellingConfig
from label_ranker.labelling.origins import Origin, OriginRules
from label_ranker.options.extra_params import Voting
from label_ranker.options.table import Options
from label_ranker.store.states import JobName, PauseReason, Phase, RetrainState


class Base(DeclarativeBase):
    """The base of every table."""

    type_annotation_map: ClassVar = {
        dict[str, Any]: JSON,
        list[Any]: JSON,
        float: Double,
        int: BigInteger,
    }


class Project(Base):
    """A connected project: its settings, its states and its counters. See `transitions`."""

    __tablename__ = "projects"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # As Label Studio spells it. It tells a reused id from the project that we knew.
    created_at: Mapped[str]
    connected_at: Mapped[float]
    title: Mapped[str]
    label_config: Mapped[str] = mapped_column(default="")
    chosen_options: Mapped[dict[str, Any]]
    original_settings: Mapped[dict[str, Any]]
    voting_state: Mapped[dict[str, Any] | None]
    reviewer_ids: Mapped[dict[str, Any]] = mapped_column(default=dict)  # By email address.
    # None once someone has removed it in Label Studio.
    backend_id: Mapped[int | None]
    backend_title: Mapped[str]
    backend_url: Mapped[str]

    phase: Mapped[str] = mapped_column(String, default=Phase.CONNECTING)
    is_paused_by_admin: Mapped[bool] = mapped_column(default=False)
    removal: Mapped[dict[str, Any] | None]  # How far a disconnect is.
    is_purging: Mapped[bool] = mapped_column(default=False)
    pause_reason: Mapped[str | None]
    # The model version whose pre-labels the project showed, and our slots now copy.
    copied_version: Mapped[str | None]
    other_models: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # Going live would end another backend's pre-labels, and nobody has agreed to that.
    awaits_consent: Mapped[bool] = mapped_column(default=False)
    prelabels_were_on: Mapped[bool] = mapped_column(default=False)
    round_error: Mapped[str | None]
    supply_error: Mapped[str | None]
    review_error: Mapped[str | None]
    failed_at: Mapped[float] = mapped_column(default=0.0)
    refused_options: Mapped[str | None]  # Why those in the extra params were put back.
    webhook_note: Mapped[str | None]
    features_note: Mapped[str | None]
    ranking_note: Mapped[str | None]
    voting_note: Mapped[str | None]

    cursor: Mapped[dict[str, Any]] = mapped_column(default=dict)
    is_loading: Mapped[bool] = mapped_column(default=True)
    task_total: Mapped[int] = mapped_column(default=0)
    most_tasks: Mapped[int] = mapped_column(default=0)  # That it has had while connected.
    is_encoding: Mapped[bool] = mapped_column(default=False)
    tasks_encoded: Mapped[int] = mapped_column(default=0)
    # Counters that only grow: of changes to task data, of any change, and of new labels.
    data_version: Mapped[int] = mapped_column(default=0)
    work_version: Mapped[int] = mapped_column(default=0)
    labels_seen: Mapped[int] = mapped_column(default=0)
    changed_at: Mapped[float] = mapped_column(default=0.0)
    audited_at: Mapped[float] = mapped_column(default=0.0)

    # Read these five through `retrain`.
    retrain_requested: Mapped[int] = mapped_column(default=1)
    retrain_synced: Mapped[int] = mapped_column(default=0)
    retrain_ranked: Mapped[int] = mapped_column(default=0)
    retrain_published: Mapped[int] = mapped_column(default=0)
    retrain_by_admin: Mapped[int] = mapped_column(default=0)
    retrained_at: Mapped[float] = mapped_column(default=0.0)
    labels_at_retrain: Mapped[int] = mapped_column(default=0)
    reserve_positions_used: Mapped[int] = mapped_column("reserve_places_used", default=0)
    published_at: Mapped[float | None]
    overlaps_to_write: Mapped[int] = mapped_column(default=0)

    @property
    def paused_for(self) -> PauseReason | None:
        """Why it is paused, if it is. `pause_reason` has that in words."""
        said = self.pause_reason or ""
        return next((why for why in PauseReason if said.startswith(why.value.split("{")[0])), None)

    @property
    def retrain(self) -> RetrainState:
        """How far its deep retrains are."""
        return RetrainState(*(getattr(self, f"retrain_{name}") for name in RetrainState._fields))

    @property
    def options(self) -> Options:
        """The options that it is connected with."""
        return Options(**self.chosen_options)

    @property
    def config(self) -> LabellingConfig:
        """Its labelling config, as the options narrow it."""
        return self.options.config(self.label_config)

    @property
    def shows_prelabels(self) -> bool:
        """Whether forms start from our slots."""
        return self.options.prelabel or self.copied_version is not None

    @property
    def needs_predictions(self) -> bool:
        """Whether tasks are read with predictions, for scores and to tell accepted pre-labels."""
        return self.shows_prelabels or self.prelabels_were_on or bool(self.other_models)

    def origins(self, tasks_now: int = 0) -> OriginRules:
        """Give the rules that tell where its annotations came from."""
        return origin_rules(self.options, self.reviewer_ids, self, tasks_now)

    @property
    def original(self) -> ServingSettings:
        """The settings that it would have without us."""
        return ServingSettings(**self.original_settings)

    @property
    def error(self) -> str | None:
        """Why a job's last run failed, if any did."""
        return self.round_error or self.supply_error or self.review_error

    def error_of(self, job: JobName) -> str | None:
        """Tell why the last run of this job failed, if it did."""
        return cast(str | None, getattr(self, f"{job}_error"))

    @property
    def voting(self) -> Voting | None:
        """How we set its number of votes, if we do."""
        return Voting(**self.voting_state) if self.voting_state else None


def origin_rules(
    options: Options, reviewer_ids: dict[str, int], known: Project | None, tasks_now: int
) -> OriginRules:
    """Give the rules that tell where a project's annotations came from, connected or not."""
    most_tasks = max(tasks_now, known.most_tasks if known else 0)
    return OriginRules(options.imports, sorted(reviewer_ids.values()), most_tasks)


class OfProject(Base):
    """The base of the tables whose rows belong to a project, and are deleted with it."""

    __abstract__ = True

    project_id: Mapped[int] = mapped_column(
        ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True, sort_order=-1
    )


class Task(OfProject):
    """A task's state. Its data is apart, so that a round scans narrow rows."""

    __tablename__ = "tasks"
    __table_args__ = (Index("tasks_by_openness", "project_id", "is_open", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    is_open: Mapped[bool]
    overlap: Mapped[int]
    is_readable: Mapped[bool]
    missing_field: Mapped[str | None]
    score: Mapped[float | None]
    data_digest: Mapped[bytes]
    work_digest: Mapped[bytes]


class TaskData(OfProject):
    """The fields of a task that annotators see."""

    __tablename__ = "task_data"

    task_id: Mapped[int] = mapped_column(primary_key=True)
    shown: Mapped[dict[str, Any]]


class Attachment(OfProject):
    """A bulky part of a task's data: a vector, or a file in its address."""

    __tablename__ = "attachments"
    __table_args__ = (Index("attachments_by_name", "project_id", "name"),)

    task_id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class Prelabel(OfProject):
    """What a task's form starts from: our model's `guess`, or else the `result` it had anyway."""

    __tablename__ = "prelabels"

    task_id: Mapped[int] = mapped_column(primary_key=True)
    result: Mapped[list[Any]]
    guess: Mapped[list[Any]] = mapped_column(default=list)
    is_refused: Mapped[bool] = mapped_column(default=False)


class Annotation(OfProject):
    """An annotation. `labels` has an entry for each question that it answers."""

    __tablename__ = "answers"

    task_id: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[int] = mapped_column(primary_key=True)
    annotator: Mapped[int | None]
    author: Mapped[int | None]
    labels: Mapped[dict[str, Any]]
    accepted: Mapped[list[Any]]
    is_skip: Mapped[bool]
    given_at: Mapped[float]
    origin: Mapped[Origin] = mapped_column(
        Enum(Origin, native_enum=False, length=20, values_callable=lambda all: list(map(str, all)))
    )
    seconds: Mapped[float | None]


class SlotRow(OfProject):
    """A task's slot: our prediction on it, and the priority that this should carry."""

    __tablename__ = "slots"
    __table_args__ = (
        Index("slots_by_published", "project_id", "published"),
        Index("slots_by_wanted", "project_id", text("coalesce(head, home)")),
    )

    task_id: Mapped[int] = mapped_column(primary_key=True)
    reserve_priority: Mapped[float] = mapped_column("home")
    head_priority: Mapped[float | None] = mapped_column("head")  # If set, it overrides that.
    prediction_id: Mapped[int | None]
    published_priority: Mapped[float | None] = mapped_column("published")  # In Label Studio.
    # Set from just before a write until its outcome is known.
    sent_at: Mapped[float | None]
    has_new_result: Mapped[bool] = mapped_column(default=False)
    is_random: Mapped[bool] = mapped_column(default=False)  # It has its place by lot.
    held_since: Mapped[float | None]
    # While its task is finished: when next to see whether it can be deleted.
    removal_due_at: Mapped[float | None]


class Vector(OfProject):
    """What an encoder made of one text or file."""

    __tablename__ = "vectors"

    encoder: Mapped[str] = mapped_column(primary_key=True)
    text_digest: Mapped[bytes] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class RoundRecord(OfProject):
    """A live round that ranked the head."""

    __tablename__ = "runs"

    started_at: Mapped[float] = mapped_column(primary_key=True)
    newest_answer: Mapped[int]
    ranked_at: Mapped[float]
    first_write_at: Mapped[float | None]
    writes: Mapped[int]


class Review(OfProject):
    """What the last review job found, and the project's counters then."""

    __tablename__ = "reviews"

    work_version: Mapped[int] = mapped_column(default=-1)
    labels_seen: Mapped[int] = mapped_column(default=0)
    data_version: Mapped[int] = mapped_column(default=-1)
    report: Mapped[dict[str, Any]] = mapped_column(default=dict)
    opinions: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    history: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    doubts: Mapped[list[Any]] = mapped_column(default=list, deferred=True)


class RetrainRecord(OfProject):
    """A deep retrain that has been ranked."""

    __tablename__ = "retrains"

    number: Mapped[int] = mapped_column(primary_key=True)
    by_admin: Mapped[bool]
    labels: Mapped[int]
    ranked_at: Mapped[float]
    published_at: Mapped[float | None]


class JobTotal(OfProject):
    """How often one job has run and failed, and for how long in all."""

    __tablename__ = "job_totals"

    job: Mapped[str] = mapped_column(primary_key=True)
    runs: Mapped[int]
    errors: Mapped[int]
    seconds: Mapped[float]


class Leftover(Base):
    """The slots that a disconnect has parked, and when they may be deleted."""

    __tablename__ = "leftovers"

    project_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    predictions: Mapped[int]
    due_at: Mapped[float]


class Secret(Base):
    """A generated password that several machines share."""

    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]

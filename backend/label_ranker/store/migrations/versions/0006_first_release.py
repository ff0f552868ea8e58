"""Creates the store as label-ranker 0.1.0 has it. No earlier format was released.

Never change this schema: stores in use have it, and only a later migration reaches them.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Double, LargeBinary, String

revision = "0006"
down_revision = None

Columns = list[sa.Column[Any]]


def upgrade() -> None:
    """Create every table and index."""
    op.create_table(
        "projects",
        sa.Column("id", BigInteger, primary_key=True, autoincrement=False),
        *_required(String, "created_at"),
        *_required(Double, "connected_at"),
        *_required(String, "title"),
        *_required(JSON, "chosen_options", "original_settings"),
        *_optional(BigInteger, "backend_id"),
        *_required(String, "backend_title", "backend_url", "phase"),
        *_optional(String, "pause_reason"),
        *_required(Boolean, "prelabels_were_on"),
        *_optional(String, "round_error", "supply_error"),
        *_required(Double, "failed_at"),
        *_optional(String, "webhook_note", "features_note"),
        *_required(JSON, "cursor"),
        *_required(Boolean, "is_loading"),
        *_required(BigInteger, "task_total", "tasks_encoded"),
        *_required(BigInteger, "data_version", "work_version", "labels_seen"),
        *_required(Double, "changed_at", "audited_at"),
        *_required(BigInteger, "retrain_requested", "retrain_synced", "retrain_ranked"),
        *_required(BigInteger, "retrain_published", "retrain_by_admin"),
        *_required(Double, "retrained_at"),
        *_required(BigInteger, "labels_at_retrain", "reserve_places_used"),
        *_optional(Double, "published_at"),
        *_optional(String, "ranking_note"),
        *_optional(JSON, "voting_state"),
        *_optional(String, "voting_note", "review_error"),
        *_required(BigInteger, "overlaps_to_write", default="0"),
        *_required(String, "label_config", default=""),
        *_optional(String, "copied_version"),
        *_required(Boolean, "awaits_consent", default="0"),
        *_required(JSON, "other_models", default="{}"),
        *_required(Boolean, "is_paused_by_admin", "is_encoding", default="0"),
        *_optional(JSON, "removal"),
    )
    op.create_table("secrets", *_key(String, "name"), *_required(String, "value"))
    for name, columns in _tables_of_a_project().items():
        owner = sa.ForeignKey("projects.id", ondelete="CASCADE")
        op.create_table(
            name, sa.Column("project_id", BigInteger, owner, primary_key=True), *columns
        )
    op.create_index("tasks_by_openness", "tasks", ["project_id", "is_open", "id"])
    op.create_index("attachments_by_name", "attachments", ["project_id", "name"])
    op.create_index("slots_by_published", "slots", ["project_id", "published"])
    op.create_index("slots_by_wanted", "slots", ["project_id", sa.text("coalesce(head, home)")])


def _tables_of_a_project() -> dict[str, Columns]:
    """The columns of each, after the `project_id` that begins its key."""
    return {
        "tasks": [
            *_key(BigInteger, "id"),
            *_required(Boolean, "is_open", "is_readable"),
            *_optional(String, "missing_field"),
            *_required(LargeBinary, "data_digest", "work_digest"),
            *_required(BigInteger, "overlap", default="1"),
            *_optional(Double, "score"),
        ],
        "task_data": [*_key(BigInteger, "task_id"), *_required(JSON, "shown")],
        "attachments": [
            *_key(BigInteger, "task_id"),
            *_key(String, "name"),
            *_required(LargeBinary, "content"),
        ],
        "answers": [
            *_key(BigInteger, "task_id", "id"),
            *_optional(BigInteger, "annotator"),
            *_required(Boolean, "is_skip"),
            *_required(Double, "given_at"),
            *_required(Boolean, "is_truth", default="0"),
            *_optional(Double, "seconds"),
            *_required(JSON, "labels", default="{}"),
            *_required(JSON, "accepted", default="[]"),
        ],
        "vectors": [
            *_key(String, "encoder"),
            *_key(LargeBinary, "text_digest"),
            *_required(LargeBinary, "content"),
        ],
        "slots": [
            *_key(BigInteger, "task_id"),
            *_required(Double, "home"),
            *_optional(Double, "head"),
            *_optional(BigInteger, "prediction_id"),
            *_optional(Double, "published", "sent_at", "held_since"),
            *_required(Boolean, "has_new_result", "is_random", default="0"),
        ],
        "prelabels": [
            *_key(BigInteger, "task_id"),
            *_required(JSON, "result"),
            *_required(Boolean, "is_refused"),
        ],
        "reviews": [
            *_required(BigInteger, "work_version", "labels_seen", "data_version"),
            *_required(JSON, "report", "opinions"),
            *_required(JSON, "history", default="{}"),
        ],
        "runs": [
            *_key(Double, "started_at"),
            *_required(BigInteger, "newest_answer"),
            *_required(Double, "ranked_at"),
            *_optional(Double, "first_write_at"),
            *_required(BigInteger, "writes"),
        ],
        "retrains": [
            *_key(BigInteger, "number"),
            *_required(Boolean, "by_admin"),
            *_required(BigInteger, "labels"),
            *_required(Double, "ranked_at"),
            *_optional(Double, "published_at"),
        ],
        "job_totals": [
            *_key(String, "job"),
            *_required(BigInteger, "runs", "errors"),
            *_required(Double, "seconds"),
        ],
    }


def _key(kind: Any, *names: str) -> Columns:
    return [sa.Column(name, kind, primary_key=True) for name in names]


def _required(kind: Any, *names: str, default: str | None = None) -> Columns:
    return [sa.Column(name, kind, nullable=False, server_default=default) for name in names]


def _optional(kind: Any, *names: str) -> Columns:
    return [sa.Column(name, kind) for name in names]

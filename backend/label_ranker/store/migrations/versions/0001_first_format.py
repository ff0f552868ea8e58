"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "projects",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("created_at", sa.String(), nullable=False),
        sa.Column("connected_at", sa.Double(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("chosen_options", sa.JSON(), nullable=False),
        sa.Column("original_settings", sa.JSON(), nullable=False),
        sa.Column("backend_id", sa.BigInteger(), nullable=True),
        sa.Column("backend_title", sa.String(), nullable=False),
        sa.Column("backend_url", sa.String(), nullable=False),
        sa.Column("phase", sa.String(), nullable=False),
        sa.Column("pause_reason", sa.String(), nullable=True),
        sa.Column("prelabels_were_on", sa.Boolean(), nullable=False),
        sa.Column("round_error", sa.String(), nullable=True),
        sa.Column("supply_error", sa.String(), nullable=True),
        sa.Column("failed_at", sa.Double(), nullable=False),
        sa.Column("webhook_note", sa.String(), nullable=True),
        sa.Column("features_note", sa.String(), nullable=True),
        sa.Column("cursor", sa.JSON(), nullable=False),
        sa.Column("is_loading", sa.Boolean(), nullable=False),
        sa.Column("task_total", sa.BigInteger(), nullable=False),
        sa.Column("tasks_encoded", sa.BigInteger(), nullable=False),
        sa.Column("data_version", sa.BigInteger(), nullable=False),
        sa.Column("work_version", sa.BigInteger(), nullable=False),
        sa.Column("labels_seen", sa.BigInteger(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.Column("audited_at", sa.Double(), nullable=False),
        sa.Column("retrain_requested", sa.BigInteger(), nullable=False),
        sa.Column("retrain_synced", sa.BigInteger(), nullable=False),
        sa.Column("retrain_ranked", sa.BigInteger(), nullable=False),
        sa.Column("retrain_published", sa.BigInteger(), nullable=False),
        sa.Column("retrain_by_admin", sa.BigInteger(), nullable=False),
        sa.Column("retrained_at", sa.Double(), nullable=False),
        sa.Column("labels_at_retrain", sa.BigInteger(), nullable=False),
        sa.Column("reserve_places_used", sa.BigInteger(), nullable=False),
        sa.Column("published_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "answers",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("task_id", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("annotator", sa.BigInteger(), nullable=True),
        sa.Column("label", sa.String(), nullable=True),
        sa.Column("is_skip", sa.Boolean(), nullable=False),
        sa.Column("given_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "task_id", "id"),
    )
    op.create_table(
        "runs",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("newest_answer", sa.BigInteger(), nullable=False),
        sa.Column("ranked_at", sa.Double(), nullable=False),
        sa.Column("first_write_at", sa.Double(), nullable=True),
        sa.Column("writes", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "started_at"),
    )
    op.create_table(
        "slots",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("task_id", sa.BigInteger(), nullable=False),
        sa.Column("home", sa.Double(), nullable=False),
        sa.Column("head", sa.Double(), nullable=True),
        sa.Column("prediction_id", sa.BigInteger(), nullable=True),
        sa.Column("published", sa.Double(), nullable=True),
        sa.Column("sent_at", sa.Double(), nullable=True),
        sa.Column("held_since", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "task_id"),
    )
    op.create_index("slots_by_published", "slots", ["project_id", "published"], unique=False)
    op.create_table(
        "task_data",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("task_id", sa.BigInteger(), nullable=False),
        sa.Column("shown", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "task_id"),
    )
    op.create_table(
        "tasks",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("is_readable", sa.Boolean(), nullable=False),
        sa.Column("missing_field", sa.String(), nullable=True),
        sa.Column("data_digest", sa.LargeBinary(), nullable=False),
        sa.Column("work_digest", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "id"),
    )
    op.create_table(
        "vectors",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("encoder", sa.String(), nullable=False),
        sa.Column("text_digest", sa.LargeBinary(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id", "encoder", "text_digest"),
    )

"""Overlaps, ground truth and lead times, and the review of a project's votes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("projects", sa.Column("voting_state", sa.JSON(), nullable=True))
    op.add_column("projects", sa.Column("voting_note", sa.String(), nullable=True))
    op.add_column("projects", sa.Column("review_error", sa.String(), nullable=True))
    op.add_column("projects", _required("overlaps_to_write", sa.BigInteger(), "0"))
    op.add_column("tasks", _required("overlap", sa.BigInteger(), "1"))
    op.add_column("answers", _required("is_truth", sa.Boolean(), "0"))
    op.add_column("answers", sa.Column("seconds", sa.Double(), nullable=True))
    op.create_table(
        "reviews",
        sa.Column("project_id", sa.BigInteger(), nullable=False),
        sa.Column("work_version", sa.BigInteger(), nullable=False),
        sa.Column("labels_seen", sa.BigInteger(), nullable=False),
        sa.Column("data_version", sa.BigInteger(), nullable=False),
        sa.Column("report", sa.JSON(), nullable=False),
        sa.Column("opinions", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("project_id"),
    )
    # With no cursor, every task is read again, which fills the new columns.
    op.execute("UPDATE projects SET cursor = '{}'")


def _required(name: str, kind: sa.types.TypeEngine, default: str) -> sa.Column:  # type: ignore[type-arg]
    return sa.Column(name, kind, nullable=False, server_default=default)

"""The random share, the learning curve, pausing, and a record of retrains and jobs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("projects", _required("is_paused_by_admin", sa.Boolean(), "0"))
    op.add_column("projects", _required("is_encoding", sa.Boolean(), "0"))
    op.add_column("projects", sa.Column("removal", sa.JSON(), nullable=True))
    op.add_column("slots", _required("is_random", sa.Boolean(), "0"))
    op.add_column("reviews", _required("history", sa.JSON(), "{}"))
    op.execute("UPDATE reviews SET work_version = -1")
    _create(
        "retrains",
        sa.Column("number", sa.BigInteger(), primary_key=True),
        sa.Column("by_admin", sa.Boolean(), nullable=False),
        sa.Column("labels", sa.BigInteger(), nullable=False),
        sa.Column("ranked_at", sa.Double(), nullable=False),
        sa.Column("published_at", sa.Double(), nullable=True),
    )
    _create(
        "job_totals",
        sa.Column("job", sa.String(), primary_key=True),
        sa.Column("runs", sa.BigInteger(), nullable=False),
        sa.Column("errors", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
    )


def _required(name: str, kind: Any, default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create(name: str, *columns: sa.Column[Any]) -> None:
    project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        name, sa.Column("project_id", sa.BigInteger(), project, primary_key=True), *columns
    )

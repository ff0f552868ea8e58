"""Answers to several questions, bulky task data, pre-labels and other models' scores."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("projects", _required("label_config", sa.String(), ""))
    op.add_column("projects", sa.Column("copied_version", sa.String(), nullable=True))
    op.add_column("projects", _required("awaits_consent", sa.Boolean(), "0"))
    op.add_column("projects", _required("other_models", sa.JSON(), "{}"))
    op.add_column("tasks", sa.Column("score", sa.Double(), nullable=True))
    op.add_column("answers", _required("labels", sa.JSON(), "{}"))
    op.add_column("answers", _required("accepted", sa.JSON(), "[]"))
    op.drop_column("answers", "label")
    op.add_column("slots", _required("has_new_result", sa.Boolean(), "0"))
    _create_for_tasks(
        "attachments",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("content", sa.LargeBinary(), nullable=False),
    )
    op.create_index("attachments_by_name", "attachments", ["project_id", "name"])
    _create_for_tasks(
        "prelabels",
        sa.Column("result", sa.JSON(), nullable=False),
        sa.Column("is_refused", sa.Boolean(), nullable=False),
    )
    # With no cursor, every task is read again, which brings each label under its question's name.
    op.execute("UPDATE projects SET cursor = '{}', is_loading = TRUE")
    op.execute("DELETE FROM reviews")


def _required(name: str, kind: Any, default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create_for_tasks(name: str, *columns: sa.Column[Any]) -> None:
    project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("project_id", sa.BigInteger(), project, primary_key=True),
        sa.Column("task_id", sa.BigInteger(), primary_key=True),
        *columns,
    )

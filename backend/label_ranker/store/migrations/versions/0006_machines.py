"""Generated secrets, for machines that share no folder; and indexes for large projects."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "secrets",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("value", sa.String(), nullable=False),
    )
    op.create_index("tasks_by_openness", "tasks", ["project_id", "is_open", "id"])
    op.create_index("slots_by_wanted", "slots", ["project_id", sa.text("coalesce(head, home)")])

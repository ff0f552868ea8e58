"""A note for when a project's chosen estimator cannot be used."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("projects", sa.Column("ranking_note", sa.String(), nullable=True))

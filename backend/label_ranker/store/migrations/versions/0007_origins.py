"""Annotations' origins, reviewers, doubtful labels, forms' defaults, and removing predictions."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    """Add the new columns, and have every task read again to fill them."""
    op.add_column(
        "projects", sa.Column("reviewer_ids", sa.JSON(), nullable=False, server_default="{}")
    )
    op.add_column("projects", sa.Column("refused_options", sa.String(), nullable=True))
    op.add_column(
        "projects", sa.Column("most_tasks", sa.BigInteger(), nullable=False, server_default="0")
    )
    op.add_column("reviews", sa.Column("doubts", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("answers", sa.Column("author", sa.BigInteger(), nullable=True))
    op.add_column(
        "answers", sa.Column("origin", sa.String(20), nullable=False, server_default="person")
    )
    op.execute("UPDATE answers SET author = annotator")
    # Community's screens cannot set that flag, so nearly all that have it were imported.
    op.execute("UPDATE answers SET origin = 'import' WHERE is_truth")
    op.drop_column("answers", "is_truth")
    _set_guesses_apart()
    _add_removals()
    # With no cursor every task is read again, and only Label Studio has what tells an origin.
    op.execute("UPDATE projects SET cursor = '{}', is_loading = TRUE")


def _set_guesses_apart() -> None:
    """Under --prelabel, `result` held our own model's answers."""
    op.add_column("prelabels", sa.Column("guess", sa.JSON(), nullable=False, server_default="[]"))
    projects = sa.table("projects", sa.column("id"), sa.column("chosen_options", sa.JSON()))
    move = sa.text("UPDATE prelabels SET guess = result, result = '[]' WHERE project_id = :id")
    for project_id, options in op.get_bind().execute(sa.select(projects)).all():
        if options.get("prelabel"):
            op.execute(move.bindparams(id=project_id))


def _add_removals() -> None:
    op.add_column(
        "projects", sa.Column("is_purging", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("slots", sa.Column("removal_due_at", sa.Double(), nullable=True))
    op.create_table(
        "leftovers",
        sa.Column("project_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("predictions", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
    )

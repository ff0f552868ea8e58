"""Each annotation's origin and author, a project's reviewers, and the list of doubtful labels."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "projects", sa.Column("reviewer_ids", sa.JSON(), nullable=False, server_default="{}")
    )
    op.add_column("projects", sa.Column("refused_options", sa.String(), nullable=True))
    op.add_column("reviews", sa.Column("doubts", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("answers", sa.Column("author", sa.BigInteger(), nullable=True))
    op.add_column(
        "answers", sa.Column("origin", sa.String(20), nullable=False, server_default="person")
    )
    op.execute("UPDATE answers SET author = annotator")
    # Community's screens cannot set that flag, so nearly all that have it were imported.
    op.execute("UPDATE answers SET origin = 'import' WHERE is_truth")
    op.drop_column("answers", "is_truth")
    # With no cursor every task is read again, and only Label Studio has what tells an origin.
    op.execute("UPDATE projects SET cursor = '{}', is_loading = TRUE")

"""How far the mailbox has been read, and when each message reached it."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("server", sa.Column("mailbox_read_at", TIME))
    op.add_column("server", sa.Column("mailbox_back_at", TIME))
    op.add_column("inbox", sa.Column("arrived_at", TIME))

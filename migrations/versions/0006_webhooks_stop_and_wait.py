"""A webhook can be stopped, or told to wait."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("webhooks", sa.Column("stopped_because", sa.Text()))
    op.add_column("webhooks", sa.Column("wait_until", sa.DateTime(timezone=True)))

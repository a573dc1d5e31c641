"""How much mail a seat's player wants, and what their next mail has to tell them."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("seats", sa.Column("mail", sa.Text(), nullable=False, server_default="all"))
    op.add_column("seats", sa.Column("seen_at", sa.DateTime(timezone=True)))
    op.add_column("seats", sa.Column("missed", sa.JSON()))
    op.add_column("seats", sa.Column("mailed_terms", sa.BigInteger()))
    op.execute("UPDATE seats SET mailed_terms = 0")

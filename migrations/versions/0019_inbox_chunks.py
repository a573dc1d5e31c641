"""A large incoming message is stored in pieces."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.create_table(
        "inbox_chunks",
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("message_id", "number", name="pk_inbox_chunks"),
        sa.ForeignKeyConstraint(
            ["message_id"], ["inbox.id"], name="fk_inbox_chunks_message_id", ondelete="CASCADE"
        ),
    )

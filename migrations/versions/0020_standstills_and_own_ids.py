"""When clocks stood still, and an id for a notice that doesn't count other players' notices."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "standstills",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("game_id", sa.Text()),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_standstills"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_standstills_game_id", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_standstills_game_id", "standstills", ["game_id"])
    op.add_column("outbox", sa.Column("own_id", sa.Integer()))

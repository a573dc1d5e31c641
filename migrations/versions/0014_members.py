"""The directory, offers of vacant seats, and the deadlines that each player has missed."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for name, default in (("listed", sa.true()), ("seat_offers", sa.false())):
        column = sa.Column(name, sa.Boolean(), nullable=False, server_default=default)
        op.add_column("players", column)
    # Open sign-up named a player after their address, and so did some hosts.
    op.execute(
        "UPDATE players SET named = false "
        "WHERE substr(email, 1, length(name) + 1) = name || '@' OR name LIKE '%_@_%._%'"
    )
    op.create_table(
        "missed_deadlines",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("clock_started_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint(
            "game_id", "player_id", "clock_started_at", name="pk_missed_deadlines"
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_missed_deadlines_game_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_missed_deadlines_player_id"
        ),
    )
    op.create_index("ix_missed_deadlines_player_id", "missed_deadlines", ["player_id"])

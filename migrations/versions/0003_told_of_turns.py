"""When players were told of their turns, the extra time that gives, and whose mail is refused."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for name in ("refused_at", "refused_alone_at"):
        op.add_column("players", sa.Column(name, sa.DateTime(timezone=True)))
    op.add_column("seats", sa.Column("notice_step", sa.Integer()))
    for name in ("extra_seconds", "own_extra_seconds"):
        op.add_column("seats", sa.Column(name, sa.Float(), nullable=False, server_default="0"))
    op.create_table(
        "told",
        sa.Column("game_id", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Text(), nullable=False),
        sa.Column("way", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("seconds_late", sa.Float(), nullable=False),
        sa.Column("notice_id", sa.BigInteger()),
        sa.PrimaryKeyConstraint("game_id", "player_id", "way", name="pk_told"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_told_game_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name="fk_told_player_id"),
    )
    # A seat whose turn mail is still queued hasn't been told. Every other is taken to know.
    op.execute(
        "UPDATE seats SET notice_step = ("
        "SELECT max(outbox.step) FROM outbox JOIN games ON games.id = outbox.game_id "
        "WHERE outbox.game_id = seats.game_id AND outbox.player_id = seats.player_id "
        "AND kind = 'turn' AND state = 'queued' AND outbox.step = games.step) WHERE waiting"
    )
    op.execute(
        "UPDATE players SET refused_at = "
        "(SELECT raised_at FROM alerts WHERE subject = 'refusal ' || players.id)"
    )

"""How long seats have been silent, the time that a host has taken, and what proposals say."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_OPEN = (
    "SELECT proposals.id, turn, status, standing FROM proposals JOIN games ON games.id = game_id "
    "WHERE state = 'open'"
)
_LAPSE = "UPDATE proposals SET state = 'lapsed' WHERE id = :id"


def upgrade() -> None:
    for table, seconds, time in (
        ("games", "host_seconds", "review_at"),
        ("seats", "silent_seconds", "awaited_since"),
    ):
        op.add_column(table, sa.Column(seconds, sa.Float(), nullable=False, server_default="0"))
        op.add_column(table, sa.Column(time, sa.DateTime(timezone=True)))
    op.add_column("seats", sa.Column("move_since", sa.DateTime(timezone=True)))
    due = sa.text("review_at IS NOT NULL")
    op.create_index(
        "ix_games_review_at", "games", ["review_at"], postgresql_where=due, sqlite_where=due
    )
    op.add_column("proposals", sa.Column("seat", sa.Integer()))
    op.add_column("proposals", sa.Column("facts", sa.JSON(none_as_null=True)))
    op.execute(
        "UPDATE proposals SET seat = (SELECT number FROM seats "
        "WHERE seats.game_id = proposals.game_id AND seats.player_id = proposals.player_id)"
    )
    # A proposal used to stay open in its row once its turn had ended.
    for proposal, turn, status, standing in op.get_bind().execute(sa.text(_OPEN)).all():
        if status == "finished" or json.loads(standing)["turn"] != turn:
            op.execute(sa.text(_LAPSE).bindparams(id=proposal))
    op.execute(
        "UPDATE games SET review_at = created_at WHERE paused_by = 'seat' "
        "OR id IN (SELECT game_id FROM proposals WHERE state = 'open')"
    )
    # A seat whose substitute had declined was offered to nobody.
    op.execute(
        "UPDATE seats SET vacant = TRUE WHERE status = 'declined' "
        "AND game_id IN (SELECT id FROM games WHERE status IN ('playing', 'paused'))"
    )
    # Earlier pauses and outages are unknown, so silence counts from the upgrade.
    op.execute(
        "UPDATE seats SET awaited_since = (SELECT coalesce(games.paused_at, server.alive_at) "
        "FROM games, server WHERE games.id = seats.game_id) WHERE waiting"
    )
    op.execute("UPDATE seats SET move_since = awaited_since")

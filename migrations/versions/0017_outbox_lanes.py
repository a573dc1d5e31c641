"""Which notices keep their order, and which go first."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("lane", sa.Text(), nullable=False, server_default=""))
    for name in ("holds_lane", "urgent"):
        flag = sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        op.add_column("outbox", flag)
    webhook = sa.column("data", sa.JSON())["webhook"].as_string()
    lane = sa.case(
        (sa.text("channel = 'webhook'"), webhook),
        else_=sa.text("coalesce(game_id || ' ' || player_id, key)"),
    )
    op.execute(sa.table("outbox", sa.column("lane")).update().values(lane=lane))
    op.execute(
        "UPDATE outbox SET urgent = true"
        " WHERE kind IN ('sign_in', 'link', 'address', 'receipt', 'no_game')"
    )
    op.drop_index("ix_outbox_channel_due_at_id", "outbox")
    _index_where("due_at IS NOT NULL", "channel", "urgent", "due_at", "id")
    _index_where("state = 'queued'", "lane", "id")
    _index_where("holds_lane", "lane", "due_at")


def _index_where(condition: str, *columns: str) -> None:
    name, where = f"ix_outbox_{'_'.join(columns)}", sa.text(condition)
    op.create_index(name, "outbox", columns, postgresql_where=where, sqlite_where=where)

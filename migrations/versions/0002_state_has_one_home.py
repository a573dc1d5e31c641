"""Pending inputs, files' directions, and homes for what the outbox, log and alerts held."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TIME = sa.DateTime(timezone=True)
JSON = sa.JSON(none_as_null=True)
TYPES = {"data": JSON, "former_players": JSON, "reopened_for": TIME, "written_at": TIME}
NEW_COLUMNS = {
    "server": {"restored_at": TIME},
    "players": {"mail_key": sa.Text()},
    "games": {"pending_inputs": sa.Text(), "paused_by": sa.Text(), "reopened_for": TIME},
    "seats": {"mailed_message": sa.BigInteger(), "former_players": JSON},
    "order_lists": {"written_at": TIME},
}


def upgrade() -> None:
    for table, columns in NEW_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.add_column("files", sa.Column("direction", sa.Text(), nullable=False, server_default="in"))
    due = sa.text("resolve_at IS NOT NULL")
    op.create_index(
        "ix_games_resolve_at", "games", ["resolve_at"], postgresql_where=due, sqlite_where=due
    )
    op.execute("UPDATE games SET resolve_at = NULL WHERE status != 'playing' OR NOT closed")
    op.execute("UPDATE games SET due_at = NULL WHERE closed")
    op.execute("UPDATE outbox SET kind = 'delayed_turn' WHERE kind = 'sequel'")
    op.execute("UPDATE inbox SET outcome = 'wrong_sender' WHERE outcome = 'stranger'")
    for notice in _rows("SELECT id, data FROM outbox WHERE kind = 'stranger'"):
        data = notice.data | {"receipt": notice.data["receipt"] | {"verdict": "wrong_sender"}}
        _set("outbox", {"id": notice.id}, kind="wrong_sender", data=data)
    op.execute(
        "UPDATE server SET restored_at = (SELECT raised_at FROM alerts WHERE subject = 'restored')"
    )
    with op.batch_alter_table("server") as server:
        server.drop_column("held")
    for player in _rows("SELECT id FROM players"):
        _set("players", {"id": player.id}, mail_key=secrets.token_hex(16))
    _move_out_of_the_log()
    _move_out_of_the_outbox()


def _move_out_of_the_log() -> None:
    op.execute(
        "UPDATE games SET paused_by = (SELECT actor FROM log WHERE game_id = games.id"
        " AND act = 'pause' ORDER BY log.id DESC LIMIT 1) WHERE status = 'paused'"
    )
    former: dict[tuple[str, int], list[str]] = {}
    acts = "act IN ('substitute', 'replace', 'restore')"
    for line in _rows(f"SELECT game_id, seat, data FROM log WHERE {acts} ORDER BY id"):
        if player := line.data.get("former"):
            seat = line.data.get("about", line.seat)
            former.setdefault((line.game_id, seat), []).append(player)
        if restored_at := line.data.get("restored_at"):
            _set("games", {"id": line.game_id}, reopened_for=_time(restored_at))
    for (game_id, seat), players in former.items():
        _set("seats", {"game_id": game_id, "number": seat}, former_players=players)


def _move_out_of_the_outbox() -> None:
    for notice in _rows(
        "SELECT o.game_id, o.step, o.kind, o.data, s.number FROM outbox o"
        " JOIN seats s ON s.game_id = o.game_id AND s.player_id = o.player_id"
        " JOIN games g ON g.id = o.game_id WHERE (o.kind = 'message' AND o.state = 'sent')"
        " OR (o.kind = 'receipt' AND o.step = g.step) ORDER BY o.id"
    ):
        game, told = {"game_id": notice.game_id}, notice.data.get("receipt", {})
        if notice.kind == "message":
            _set("seats", {**game, "number": notice.number}, mailed_message=notice.data["message"])
        elif told.get("written_at"):
            same = {**game, "step": notice.step, "seat": notice.number, "digest": told["digest"]}
            _set("order_lists", same, written_at=_time(told["written_at"]))


def _rows(query: str) -> Sequence[Any]:
    return op.get_bind().execute(sa.text(query).columns(data=JSON)).all()


def _set(name: str, where: dict[str, Any], **values: Any) -> None:
    table = sa.table(name, *(sa.column(one, TYPES.get(one)) for one in [*where, *values]))
    op.get_bind().execute(sa.update(table).filter_by(**where).values(values))


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)

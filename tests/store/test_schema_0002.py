"""What 0.1.0 kept in its outbox, log and alerts reaches its new home."""

from datetime import UTC, datetime

from sqlalchemy import insert, select, update

from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome
from turnpost.store import games, migrate, order_lists, reflection, tables
from turnpost.store.database import Database

THEN = datetime(2030, 3, 4, 12, tzinfo=UTC)
BLANK = {str: "", int: 0, float: 0, bool: False}


def log_line(actor, act, seat=None, **data):
    return "log", {
        "game_id": "g",
        "at": THEN,
        "actor": actor,
        "seat": seat,
        "act": act,
        "data": data,
    }


def notice(key, kind, data, state="sent"):
    row = {"key": key, "kind": kind, "player_id": "ann", "game_id": "g", "step": 3, "state": state}
    return "outbox", row | {"data": data, "created_at": THEN}


RECEIPT = {"verdict": "accepted", "step": 3, "digest": "d", "written_at": "2030-03-04T12:00:00Z"}
GAME = {"id": "g", "status": "paused", "step": 3, "closed": True, "resolve_at": THEN}
ROWS = [
    ("players", {"id": "ann", "name": "Ann", "created_at": THEN}),
    ("players", {"id": "bob", "name": "Player 2", "created_at": THEN}),
    ("games", GAME | {"created_at": THEN}),
    ("seats", {"game_id": "g", "number": 0, "player_id": "ann"}),
    ("seats", {"game_id": "g", "number": 1, "player_id": "bob"}),
    ("order_lists", {"game_id": "g", "step": 3, "seat": 0, "orders": [], "digest": "d"}),
    ("files", {"id": "f", "game_id": "g", "created_at": THEN}),
    ("alerts", {"subject": "restored", "raised_at": THEN}),
    log_line("seat", "pause", 0),
    log_line("seat", "substitute", 1, former="cat"),
    log_line("admin", "replace", about=1, former="dan"),
    log_line("server", "restore", to_step=2, restored_at=THEN.isoformat()),
    log_line("admin", "pause"),
    notice("1", "message", {"message": 7}),
    notice("2", "message", {"message": 9}, "queued"),
    notice("3", "receipt", {"receipt": RECEIPT}),
    notice("4", "stranger", {"receipt": {"verdict": "stranger", "step": 3}}),
    notice("5", "sequel", {}),
]


def fill_the_first_schema(connection):
    migrate.upgrade(connection, "0001")
    old = {table.name: table for table in reflection.tables_of(connection, "0001")}
    connection.execute(update(old["server"]).values(held=True))
    for name, row in ROWS:
        table = old[name]
        needed = [c for c in table.c if not c.nullable and c.name not in {*row, "id"}]
        connection.execute(insert(table), {c.name: BLANK[c.type.python_type] for c in needed} | row)


async def test_state_moves_out_of_the_outbox_the_log_and_the_alerts(database_url):
    db = Database(database_url)
    async with migrate.changing_schema(db) as connection:
        await connection.run_sync(fill_the_first_schema)
    await migrate.migrate(db)
    try:
        game = await games.get(db, "g")
        assert (game.paused_by, game.reopened_for, game.resolve_at) == ("admin", THEN, None)
        assert [seat.former_players for seat in game.seats] == [None, ["cat", "dan"]]
        assert await db.rows(select(tables.mailed_messages)) == [("g", "ann", "", 7)]
        assert (await order_lists.of_seat(db, "g", 3, 0)).written_at == THEN
        assert await db.value(select(tables.server.c.restored_at)) == THEN
        assert await db.value(select(tables.files.c.direction)) == "in"
        assert len({row.mail_key for row in await db.rows(select(tables.players))} - {None}) == 2
        assert await db.rows(select(tables.players.c.id).where(tables.players.c.named)) == [
            ("ann",)
        ]
        rows = await db.rows(select(tables.outbox).order_by(tables.outbox.c.id))
        assert [row.kind for row in rows[3:]] == ["wrong_sender", "delayed_turn"]
        verdicts = [ReplyOutcome.from_json(row.data).verdict for row in rows[2:4]]
        assert verdicts == ["accepted", "wrong_sender"]
    finally:
        await db.close()

"""Many two-seat games at little cost: copies in SQL of one that was really played."""

from bench.rig.league import League
from bench.rig.side import Match
from turnpost.store import tables

FIRST_ID = 10**15
"""A copy's id is this plus its number: as long as a real id, and older than any."""
GAMES_EACH = 20
"""For each player."""

_FRESH = "left(md5(random()::text), {})"
_CHANGED = {
    "games.id": "c.id",
    "games.finish_number": "t.finish_number + c.id::bigint",
    "outbox.key": _FRESH.format(26),
    "outbox.lane": "c.id || right(t.lane, 16)",
    "codes.hash": _FRESH.format(32),
    "game_id": "c.id",
    "player_id": "CASE t.player_id WHEN s.player_id THEN c.first ELSE c.second END",
}
_PLAYERS = {
    "id": "c.id",
    "email": "c.id || '@bench.test'",
    "email_key": "c.id || '@bench.test'",
}
_TOKENS = {
    "id": "c.id",
    "player_id": "c.id",
    # So a copied player's id is also their token.
    "hash": "left(encode(sha256(c.id::bytea), 'hex'), 32)",
}


async def clone(league: League, templates: list[Match], count: int, first: int = 0) -> list[Match]:
    """Copies of each template in turn, among new players, numbered from `first`."""
    sql, players = league.sql, max(count * 2 // GAMES_EACH, GAMES_EACH)
    ids = [str(FIRST_ID + first + number) for number in range(max(count, players))]
    copies = [
        Match(
            ids[n],
            (ids[n % players], ids[(n + 1 + n // players) % players]),
            templates[n % len(templates)].script,
            templates[n % len(templates)].played,
        )
        for n in range(count)
    ]
    async with sql.transaction():
        # Skips the checks of foreign keys, which would take most of the time.
        await sql.execute("SET LOCAL session_replication_role = replica")
        await _add_players(league, ids[:players])
        await sql.execute(
            "CREATE TEMP TABLE copies (id text, template text, first text, second text)"
            " ON COMMIT DROP"
        )
        rows = [(m.id, templates[n % len(templates)].id, *m.tokens) for n, m in enumerate(copies)]
        await sql.copy_records_to_table("copies", records=rows)
        for table in tables.metadata.sorted_tables:
            if table is tables.games or "game_id" in table.c:
                names = [c.name for c in table.c if c is not table.autoincrement_column]
                await sql.execute(_copying(table.name, names))
    await sql.execute("VACUUM ANALYZE")
    await sql.execute("CHECKPOINT")
    return copies


def _copying(table: str, columns: list[str]) -> str:
    values = [_CHANGED.get(f"{table}.{n}") or _CHANGED.get(n) or f't."{n}"' for n in columns]
    return f"""
        INSERT INTO {table} ("{'", "'.join(columns)}") SELECT {", ".join(values)}
        FROM copies c
        JOIN seats s ON s.game_id = c.template AND s.number = 0
        JOIN {table} t ON t.{"id" if table == "games" else "game_id"} = c.template
    """


async def _add_players(league: League, ids: list[str]) -> None:
    for table, changed, which in (
        (tables.players, _PLAYERS, "true"),
        (tables.tokens, _TOKENS, "player_id IS NOT NULL AND game_id IS NULL"),
    ):
        names = ", ".join(column.name for column in table.c)
        values = ", ".join(changed.get(column.name, f"t.{column.name}") for column in table.c)
        await league.sql.execute(
            f"INSERT INTO {table.name} ({names}) SELECT {values} FROM unnest($1::text[]) c(id),"
            f" (SELECT * FROM {table.name} WHERE {which} LIMIT 1) t",
            ids,
        )

"""Whose a token is. It is read for every request, so one that is revoked stops at once."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select

from turnpost.store import games, tables
from turnpost.store.asyncpg_pool import Prepared
from turnpost.store.database import Database
from turnpost.store.game import Game


class Holder(NamedTuple):
    player_id: str | None
    admin: bool
    only_game: str | None
    token_id: str
    expires_at: datetime | None
    disabled: bool | None


_tokens, _players = tables.tokens.c, tables.players.c
_COLUMNS = *_tokens["player_id", "admin", "game_id", "id", "expires_at"], _players.disabled
_HOLDERS = tables.tokens.outerjoin(tables.players)
_BY_HASH = _tokens.hash == bindparam("hash")
_ALONE = Prepared(select(*_COLUMNS).select_from(_HOLDERS).where(_BY_HASH))
_WITH_GAME = Prepared(
    select(*games.COLUMNS, *_COLUMNS)
    .select_from(_HOLDERS)
    .outerjoin(tables.games, tables.games.c.id == bindparam("game"))
    .outerjoin(tables.seats, tables.seats.c.game_id == tables.games.c.id)
    .where(_BY_HASH)
    .order_by(tables.seats.c.number)
)


async def find(db: Database, digest: str, game_id: str | None) -> tuple[Holder | None, Game | None]:
    """With that game, if there is one. For an unknown token, none is read."""
    rows = await db.fetch(_WITH_GAME if game_id else _ALONE, hash=digest, game=game_id)
    if not rows:
        return None, None
    has_game = game_id and rows[0][0]
    return Holder(*rows[0][-len(_COLUMNS) :]), games.assemble(rows) if has_game else None

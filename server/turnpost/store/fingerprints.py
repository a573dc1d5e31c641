"""The fingerprints of the mails that a player may be quoting."""

from sqlalchemy import select

from turnpost.store import tables
from turnpost.store.database import Database
from turnpost.store.game import Game, Seat

MAX_MAILS = 100

_codes = tables.codes.c


async def latest(db: Database, game: Game, seat: Seat) -> list[bytes]:
    theirs = _codes.game_id == game.id, _codes.player_id == seat.player_id
    query = select(_codes.fingerprint).where(*theirs, _codes.fingerprint.is_not(None))
    return [row[0] for row in await db.rows(query.order_by(_codes.step.desc()).limit(MAX_MAILS))]

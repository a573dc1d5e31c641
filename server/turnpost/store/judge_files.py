"""The files that a game's judge made. Each content is stored once, and is found by its digest.

They belong to no seat: only a ruling says who may have one. So one that no ruling names, after a
crash, is seen by nobody.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import insert, select

from turnpost.engine import FileRef
from turnpost.store import keys, tables
from turnpost.store.database import Connection, Database

DIRECTION = "judge"

_BATCH = 500
_files = tables.files.c


async def ids_of(db: Database, game_id: str, digests: Iterable[str]) -> dict[str, str]:
    """By digest, of those that are stored whole."""
    whole = _files.game_id == game_id, _files.direction == DIRECTION, _files.state != "uploading"
    query, wanted = select(_files.digest, _files.id).where(*whole), sorted(set(digests))
    found: dict[str, str] = {}
    for at in range(0, len(wanted), _BATCH):
        rows = await db.rows(query.where(_files.digest.in_(wanted[at : at + _BATCH])))
        found |= {row.digest: row.id for row in rows}
    return found


async def begin(
    connection: Connection, game_id: str, step: int, file: FileRef, now: datetime
) -> str:
    """Gives the new file's id. `game_files` adds its chunks, and publishes it."""
    key = {"id": keys.new_id(), "game_id": game_id, "step": step, "seat": -1}
    fresh: dict[str, Any] = {"state": "uploading", "downloads": 0, "created_at": now}
    await connection.execute(
        insert(tables.files), key | fresh | vars(file) | {"direction": DIRECTION}
    )
    return str(key["id"])

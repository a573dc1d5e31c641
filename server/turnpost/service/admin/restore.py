"""A server that comes back from a backup: held at first, then released by the admin."""

from datetime import datetime
from pathlib import Path

import structlog
from sqlalchemy import insert, select, update

from turnpost.engine import Model
from turnpost.service.admin import reopen_after_restore
from turnpost.service.common import alerts, outages
from turnpost.service.common.access import Caller
from turnpost.service.common.errors import Conflict, NotFound
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.common.server import Server
from turnpost.service.games.transaction import locked
from turnpost.settings import SetupError
from turnpost.store import backup_file, migrate, restore, tables
from turnpost.store.backup_file import Contents, Progress
from turnpost.store.database import Connection, Unavailable
from turnpost.store.games import GameStatus

ALERT = "restored"
HELD = (
    "Mail and clocks stand still until you release the server, and say whether any play came "
    "after the backup: `turnpost admin release --play-lost` or `--no-play-lost`."
)

_server, _alerts, _games = tables.server.c, tables.alerts.c, tables.games.c

log = structlog.get_logger()


class Release(Model):
    play_lost: bool
    """Whether anybody played after the backup was taken. If so, every open step reopens."""


class Released(ResponseModel):
    reopened: int
    """The number of games whose step this call reopened."""
    failed: list[str]
    """The ids of games whose rules raised an error instead. Each has an alert."""


async def restore_from(server: Server, path: Path, progress: Progress) -> Contents:
    """All or nothing. The server needn't have been opened."""
    contents = backup_file.check(path, progress)
    migrate.require_known(contents.schema, "the backup")
    if server.db.path:
        _make_folder(server.db.path.parent)
    async with migrate.changing_schema(server.db) as connection:
        await connection.run_sync(restore.load, path, progress)
        await _hold(connection, contents.taken_at, server.now())
    return contents


async def release(server: Server, caller: Caller, asked: Release) -> Released:
    """The hold is lifted last, so after a crash the same call finishes the job."""
    caller.require_admin()
    in_play = select(_games.id).where(_games.status.in_([GameStatus.PLAYING, GameStatus.PAUSED]))
    async with server.db.read() as connection:
        restored_at = await connection.scalar(
            select(_alerts.raised_at).where(_alerts.subject == ALERT)
        )
        if restored_at is None:
            raise Conflict("the server isn't held")
        game_ids = list(await connection.scalars(in_play)) if asked.play_lost else []
    # Counts the time since the backup as lost, if no worker has done so yet.
    await outages.heartbeat(server)
    released = Released(reopened=0, failed=[])
    for game_id in game_ids:
        await _reopen(server, game_id, restored_at, released)
    await outages.heartbeat(server)
    async with server.db.write() as connection:
        await connection.execute(update(tables.server).values(held=False))
        await alerts.clear(connection, ALERT)
    log.info("released", play_lost=asked.play_lost, reopened=released.reopened)
    return released


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"can't use the folder {folder}: {error.strerror}") from None


async def _hold(connection: Connection, taken_at: datetime, now: datetime) -> None:
    # A league may hold the cursor of a game that finished after the backup.
    unused = _server.games_finished + 1000 + max(0, int((now - taken_at).total_seconds()))
    await connection.execute(update(tables.server).values(held=True, games_finished=unused))
    # Not mailed, since it could only go out once it was no longer true.
    text = f"This server was restored from a backup of {taken_at:%Y-%m-%d %H:%M} UTC. {HELD}"
    await alerts.clear(connection, ALERT)
    await connection.execute(insert(tables.alerts).values(subject=ALERT, text=text, raised_at=now))


async def _reopen(server: Server, game_id: str, restored_at: datetime, tally: Released) -> None:
    try:
        async with locked(server, game_id) as tx:
            reopened = await reopen_after_restore.reopen_once(tx, restored_at)
        tally.reopened += reopened
    except NotFound:
        pass
    except Unavailable:
        raise
    except Exception as error:
        # One game's broken rules must not keep all the others held.
        log.exception("reopening_failed", game=game_id)
        tally.failed.append(game_id)
        text = (
            f"Game {game_id} could not be reopened after the restore ({type(error).__name__}); "
            "the log has the details. Once the cause is mended, rewind it to its open step."
        )
        async with server.db.write() as connection:
            await alerts.raise_once(server, connection, f"game {game_id} restore", text)

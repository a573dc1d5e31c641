"""A server that comes back from a backup: held at first, then released by the admin."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

import structlog

from turnpost.engine import Model
from turnpost.service.admin import reopen_after_restore
from turnpost.service.common import Caller, Conflict, NotFound, Server, alerts, outages
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.games.transaction import transaction
from turnpost.service.turns import resolve
from turnpost.settings import SetupError
from turnpost.store import backup_file, game_lists, migrate, raised_alerts, restore, server_row
from turnpost.store.backup_file import Contents, Progress
from turnpost.store.database import Connection
from turnpost.store.raised_alerts import RaisedAlert

ALERT = "restored"
HELD = (
    "Mail and clocks stand still until you release the server, and say whether any play came "
    "after the backup: `turnpost admin release --play-lost` or `--no-play-lost`."
)

log = structlog.get_logger()


class Release(Model):
    play_lost: bool
    """Whether anybody played after the backup was taken. If so, every open step reopens."""


class Released(ResponseModel):
    reopened: int
    """The number of games whose step this call reopened."""
    failed: list[str]
    """The ids of games whose rules failed or are missing. They reopen once that is mended."""


async def restore_from(
    server: Server, path: Path, progress: Progress, *, hold: bool = True
) -> Contents:
    """All or nothing. The server needn't have been opened."""
    contents = backup_file.check(path, progress)
    migrate.require_known(contents.schema, "the backup")
    if server.db.path:
        try:
            server.db.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"can't use the folder {error.filename}: {error.strerror}") from None
    async with migrate.changing_schema(server.db) as connection:
        await connection.run_sync(restore.load, path, progress)
        if hold:
            await _hold(connection, contents.taken_at, server.now())
    return contents


async def release(server: Server, caller: Caller, asked: Release) -> Released:
    """The hold is lifted last, so after a crash the same call finishes the job."""
    caller.require_admin()
    async with server.db.read() as connection:
        restored_at = await server_row.held_since(connection)
    if restored_at is None:
        raise Conflict("the server isn't held")
    game_ids = await game_lists.in_play(server.db) if asked.play_lost else []
    # Counts the time since the backup as lost, if no worker has done so yet.
    await outages.heartbeat(server)
    released = Released(reopened=0, failed=[])
    for game_id in game_ids:
        with suppress(NotFound):
            async with transaction(server, game_id) as tx:
                is_new = await reopen_after_restore.reopen_once(tx, restored_at)
            if (await resolve.catch_up(server, tx.game, step=False)).pending:
                released.failed.append(game_id)
            else:
                released.reopened += is_new
    await outages.heartbeat(server)
    async with server.db.write() as connection:
        await server_row.release(connection)
        await alerts.clear(connection, ALERT)
    log.info("released", play_lost=asked.play_lost, reopened=released.reopened)
    return released


async def _hold(connection: Connection, taken_at: datetime, now: datetime) -> None:
    # A league may hold the cursor of a game that finished after the backup.
    unused = 1000 + max(0, int((now - taken_at).total_seconds()))
    await server_row.hold(connection, now, skip_results=unused)
    # Not mailed, since it could only go out once it was no longer true.
    text = f"This server was restored from a backup of {taken_at:%Y-%m-%d %H:%M} UTC. {HELD}"
    await alerts.clear(connection, ALERT)
    await raised_alerts.add(connection, RaisedAlert(ALERT, text, now))

"""Moving the whole server to another database, with nothing left to be written to the old one."""

import tempfile
from pathlib import Path

from pydantic import SecretStr

from turnpost.service.admin.restore import restore_from
from turnpost.service.common import Server
from turnpost.settings import SetupError
from turnpost.store import backup, retirement
from turnpost.store.backup_file import Contents, Progress


async def move_to(server: Server, url: str, progress: Progress) -> tuple[Contents, bool]:
    """Also says whether the new database is held. The server needn't have been opened."""
    if server.db.path and not server.db.path.exists():
        raise SetupError(f"there is no database at {server.db.path} to move")
    new = Server(server.settings.model_copy(update={"database_url": SecretStr(url)}), server.now)
    # If an earlier move got to its end, play may have gone on elsewhere since.
    again = await retirement.is_retired(server.db)
    if not again:
        await retirement.retire(server.db)
    try:
        with tempfile.TemporaryDirectory(prefix="turnpost-move-") as folder:
            path = Path(folder, "move.backup")
            await backup.take(server.db, path, server.now(), progress)
            return await restore_from(new, path, progress, hold=again), again
    except BaseException:
        if not again:
            await retirement.bring_back(server.db)
        raise
    finally:
        await new.close()

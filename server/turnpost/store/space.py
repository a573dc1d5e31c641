"""Giving back the disk space that a SQLite file no longer needs. Postgres has its autovacuum."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

from turnpost.store.database import MAX_WAL, WAIT_SECONDS, Database

SPARE_PAGES = 2048
"""Free pages that are left for new rows."""
STEP_PAGES = 256
"""Given back in one transaction, which holds up every other."""
REST_SECONDS = 0.05
"""Between two steps, for other processes' writes."""

_INCREMENTAL = 2


def make_shrinkable(path: Path) -> None:
    """Rewrites a file that 0.1.0 made, which takes the write lock throughout."""
    with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as connection:
        if connection.execute("PRAGMA auto_vacuum").fetchone()[0] != _INCREMENTAL:
            connection.executescript(
                "PRAGMA auto_vacuum=INCREMENTAL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
            )


async def give_back(db: Database) -> bool:
    """One step. Says whether there may be more."""
    # A long log means that a backup is reading, and each step would make it longer.
    if db.path is None or _log_size(db.path) > 2 * MAX_WAL:
        return False
    if (free := await _pragma(db, "freelist_count")) <= SPARE_PAGES:
        return False
    async with db.write() as connection:
        driver = (await connection.get_raw_connection()).driver_connection
        assert driver is not None
        # Python's `execute` would stop it after one page.
        await driver.executescript(f"PRAGMA incremental_vacuum({STEP_PAGES})")
    # The file is cut only when the log is written back.
    await _pragma(db, "wal_checkpoint(PASSIVE)")
    await asyncio.sleep(REST_SECONDS)
    return await _pragma(db, "freelist_count") < free


async def _pragma(db: Database, name: str) -> int:
    async with db.read() as connection:
        return int((await connection.exec_driver_sql(f"PRAGMA {name}")).scalar_one())


def _log_size(path: Path) -> int:
    log = Path(f"{path.resolve()}-wal")
    return log.stat().st_size if log.exists() else 0

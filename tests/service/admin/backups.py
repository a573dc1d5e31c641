"""Backing a club up, and opening it again elsewhere."""

from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import select

from tests.harness.club import URL, Caller, Club
from tests.harness.processes import ADMIN_TOKEN
from turnpost.engine import verify
from turnpost.engine.record import read_record
from turnpost.service.admin import restore
from turnpost.settings import Settings
from turnpost.store import backup, tables


def quietly(stage, done, total):
    pass


async def back_up(club, name="club.backup", progress=quietly):
    path = club.server.settings.data_dir / name
    await backup.take(club.server.db, path, club.now, progress)
    return path


@asynccontextmanager
async def elsewhere(club, url, **later):
    """The same people at a server that hasn't been opened, some time later."""
    chosen = {"admin_token": ADMIN_TOKEN, "public_url": URL, "rate_limit": 0, "database_url": url}
    new = Club(Settings(_env_file=None, data_dir=club.server.settings.data_dir, **chosen))
    new.now = club.now + timedelta(**later)
    new.players = {
        name: Caller(**{**vars(player), "http": new.http}) for name, player in club.players.items()
    }
    try:
        yield new
    finally:
        await new.server.close()


@asynccontextmanager
async def restored(club, url, path=None, **later):
    path = path or await back_up(club)
    async with elsewhere(club, url, **later) as new:
        await restore.restore_from(new.server, path, quietly)
        yield new


async def release(club, play_lost):
    return await club.admin.post("/admin/release", {"play_lost": play_lost})


async def rows(club, leaving_out=()):
    """The whole database, by today's tables."""
    async with club.server.db.read() as connection:
        return {
            name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in tables.metadata.tables.items()
            if name not in leaving_out
        }


async def end_and_verify(club, game, *saves):
    await club.admin.post(f"/admin{game}/end")
    record = await club.players["Ann"].request("GET", f"{game}/record")
    return verify.verify(read_record(record.content), [verify.read_save(save) for save in saves])

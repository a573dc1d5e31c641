"""Adding many members at once."""

import asyncio
from dataclasses import dataclass

from turnpost.engine import Model
from turnpost.service.common import Caller, Server
from turnpost.service.common.schemas import ResponseModel
from turnpost.service.members import sheet
from turnpost.service.members.sheet import Entry
from turnpost.store import outbox, players
from turnpost.store.outbox import Channel, Notice


class ImportOptions(Model):
    dry_run: bool = False
    """Only check the list, and count."""
    welcome: bool = True
    """Mail each new member a link that signs them in."""


class ImportCounts(ResponseModel):
    created: int
    existing: int


@dataclass(frozen=True)
class Imported:
    new: list[Entry]
    existing: list[Entry]

    @property
    def counts(self) -> ImportCounts:
        return ImportCounts(created=len(self.new), existing=len(self.existing))


async def run(server: Server, caller: Caller, data: bytes, options: ImportOptions) -> Imported:
    """All are added, or none. One who is a member already only gains a name that they lacked."""
    caller.require_admin()
    entries = {one.email.lower(): one for one in await asyncio.to_thread(sheet.read, data)}
    async with server.db.read() as connection:
        known = await players.by_email_keys(connection, entries)
    new, now = entries.keys() - {player.email_key for player in known}, server.now()
    if not options.dry_run:
        wanted = [
            players.new(one.email, one.name, now, time_zone=one.time_zone or "UTC", may_invite=True)
            for key, one in entries.items()
            if key in new
        ]
        async with server.db.write() as connection:
            added = await players.add_all(connection, wanted) if wanted else []
            for player in known:
                if name := not player.named and entries[player.email_key or ""].name:
                    await players.change(connection, player.id, name=name)
            welcomes = [Notice("welcome", player.id) for player in added if options.welcome]
            await outbox.enqueue_paced(connection, welcomes, now)
        server.wake(Channel.MAIL)
        # An import that ran beside this one may have added some.
        new = {player.email_key or "" for player in added}
    return Imported(
        new=[one for key, one in entries.items() if key in new],
        existing=[one for key, one in entries.items() if key not in new],
    )

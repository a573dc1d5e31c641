"""The background worker: a few loops, each over a function that does one due item."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import structlog

from turnpost.mail.transport import open_transport
from turnpost.service.admin import cleanup
from turnpost.service.common import outages
from turnpost.service.common.server import Server
from turnpost.service.inbox import imap_poller, process, receive
from turnpost.service.outbox import send_mail, webhooks
from turnpost.service.turns import deadlines
from turnpost.store.database import Unavailable
from turnpost.store.outbox import Channel

log = structlog.get_logger()


@dataclass(frozen=True)
class Job:
    name: str
    do_next: Callable[[], Awaitable[bool]]
    """Says whether there may be more to do at once."""
    idle_seconds: float = 0.5
    close: Callable[[], Awaitable[None]] | None = None


def jobs(server: Server) -> list[Job]:
    transport = open_transport(server.settings)

    async def send_next_mail() -> bool:
        if not (more := await send_mail.send_next(server, transport)):
            await transport.close()
        return more

    async def beat() -> bool:
        await outages.heartbeat(server)
        return False

    async def tend_game() -> bool:
        return not await receive.holds_a_deadline(server) and await deadlines.process_due_game(
            server
        )

    # Several, so that a slow rule set holds up no other game.
    games = [Job("games", tend_game)] * 3
    replies = [Job(receive.JOB, partial(process.process_next, server))] * 2
    if imap := server.settings.imap:
        poller = imap_poller.Poller(server, imap)
        replies.append(Job("imap", poller.poll_if_due, close=poller.close))
    return [
        Job("heartbeat", beat, 1),
        *games,
        *replies,
        Job(Channel.MAIL, send_next_mail, close=transport.close),
        Job(Channel.WEBHOOK, partial(webhooks.call_next, server)),
        Job("housekeeping", partial(cleanup.sweep, server), 3600),
    ]


def serving(server: Server) -> Job:
    """For each process that serves the API, with a worker or not."""
    return Job("serving", partial(outages.note_serving, server), outages.BEAT.total_seconds())


async def work(server: Server, to_do: list[Job], stop: asyncio.Event) -> None:
    """Until `stop` is set; then the items in hand are finished."""
    loops = [asyncio.create_task(_loop(server, job, stop)) for job in to_do]
    await stop.wait()
    for wakeup in server.wakeups.values():
        wakeup.set()
    await asyncio.gather(*loops)


async def _loop(server: Server, job: Job, stop: asyncio.Event) -> None:
    wakeup = server.wakeups.setdefault(job.name, asyncio.Event())
    while not stop.is_set():
        wakeup.clear()
        pause = job.idle_seconds
        try:
            if await job.do_next():
                continue
        except Unavailable as error:
            log.warning("database_away", job=job.name, cause=str(error))
            pause = 2
        except Exception:
            log.exception("job_failed", job=job.name)
            pause = 5
        with suppress(TimeoutError):
            await asyncio.wait_for(wakeup.wait(), pause)
    if job.close:
        await job.close()

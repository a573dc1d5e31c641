"""The background worker: a few loops, each over a function that does one due item."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import structlog

from turnpost.mail.transport import open_transport
from turnpost.service import delivery, downtime, housekeeping, inbox, timeouts, webhooks
from turnpost.service.server import Server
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

    async def send_mail() -> bool:
        if not (more := await delivery.send_next(server, transport)):
            await transport.close()
        return more

    async def beat() -> bool:
        await downtime.keep_time(server)
        return False

    async def tend_game() -> bool:
        return not await inbox.holds_a_deadline(server) and await timeouts.tend_next(server)

    # Several, so that a slow rule set holds up no other game.
    games = [Job("games", tend_game)] * 3
    replies = [Job(inbox.JOB, partial(inbox.act_on_next, server))] * 2
    if imap := server.settings.imap:
        poller = inbox.Poller(server, imap)
        replies.append(Job("imap", poller.poll_if_due, close=poller.close))
    return [
        Job("heartbeat", beat, 1),
        *games,
        *replies,
        Job(Channel.MAIL, send_mail, close=transport.close),
        Job(Channel.WEBHOOK, partial(webhooks.call_next, server)),
        Job("housekeeping", partial(housekeeping.sweep, server), 3600),
    ]


def serving(server: Server) -> Job:
    """For each process that serves the API, with a worker or not."""
    return Job("serving", partial(downtime.note_serving, server), downtime.BEAT.total_seconds())


async def work(server: Server, to_do: list[Job], stop: asyncio.Event) -> None:
    """Until `stop` is set; then the items in hand are finished."""
    loops = [asyncio.create_task(_loop(server, job, stop)) for job in to_do]
    await stop.wait()
    for bell in server.bells.values():
        bell.set()
    await asyncio.gather(*loops)


async def _loop(server: Server, job: Job, stop: asyncio.Event) -> None:
    bell = server.bells.setdefault(job.name, asyncio.Event())
    while not stop.is_set():
        bell.clear()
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
            await asyncio.wait_for(bell.wait(), pause)
    if job.close:
        await job.close()

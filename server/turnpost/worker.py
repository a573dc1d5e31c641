"""The background worker: a few loops, each over a function that does one due item."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import structlog

from turnpost.mail.transport import open_transport
from turnpost.service.admin import cleanup
from turnpost.service.common import Server, outages
from turnpost.service.competitions import new_games, running
from turnpost.service.games import pool
from turnpost.service.hosting import reviews
from turnpost.service.inbox import imap_poller, process, receive
from turnpost.service.outbox import safe_http, send_mail, webhooks
from turnpost.service.outbox.dispatcher import Dispatcher
from turnpost.service.ratings import counting
from turnpost.service.turns import deadlines, missing_rules, resolve
from turnpost.store import space
from turnpost.store.database import Unavailable
from turnpost.store.outbox import Channel

log = structlog.get_logger()


@dataclass(frozen=True)
class Loop:
    name: str
    do_next: Callable[[], Awaitable[bool]]
    """Says whether there may be more to do at once."""
    idle_seconds: float = 0.5
    close: Callable[[], Awaitable[None]] | None = None


def loops(server: Server) -> list[Loop]:
    async def beat() -> bool:
        await outages.heartbeat(server)
        return False

    clocks = [Loop("clocks", partial(deadlines.process_due_game, server))] * 2
    replies = [Loop(receive.LOOP, partial(process.process_next, server))] * 2
    if imap := server.settings.imap:
        poller = imap_poller.Poller(server, imap)
        replies.append(Loop("imap", poller.poll_if_due, close=poller.close))
    return [
        Loop("heartbeat", beat, 1),
        Loop("rule sets", partial(missing_rules.pause_or_resume, server), 3600),
        *clocks,
        Loop("reviews", partial(reviews.review_next, server)),
        Loop("rules", partial(resolve.start_next, server)),
        Loop(running.LOOP, partial(running.advance_next, server)),
        Loop(new_games.LOOP, partial(new_games.make_next, server)),
        *replies,
        _mail(server),
        _webhooks(server),
        Loop(counting.LOOP, partial(counting.catch_up, server), 5),
        Loop("cleanup", partial(cleanup.prune, server), 3600),
        Loop("space", partial(space.give_back, server.db), 10),
    ]


def _mail(server: Server) -> Loop:
    transport = open_transport(server.settings)
    send_next = partial(send_mail.send_next, server, transport)
    mails = Dispatcher(server, Channel.MAIL, send_next, lambda: transport.at_once)

    async def start_next() -> bool:
        if not (more := await mails.start_next()) and mails.is_idle:
            await transport.close()
        return more

    async def close() -> None:
        await mails.finish()
        await transport.close()

    return Loop(Channel.MAIL, start_next, close=close)


def _webhooks(server: Server) -> Loop:
    call_next = partial(webhooks.call_next, server, safe_http.look_up)
    calls = Dispatcher(server, Channel.WEBHOOK, call_next, lambda: safe_http.AT_ONCE)
    return Loop(Channel.WEBHOOK, calls.start_next, close=calls.finish)


def serving(server: Server) -> Loop:
    """For each process that serves the API, with a worker or not."""
    return Loop("serving", partial(outages.note_serving, server), outages.BEAT.total_seconds())


async def work(server: Server, to_do: list[Loop], stop: asyncio.Event) -> None:
    """Until `stop` is set; then the items in hand are finished."""

    async def keep_time() -> bool:
        await server.refresh_time()
        return False

    to_do = [
        Loop("time", keep_time, outages.BEAT.total_seconds()),
        Loop("pool", pool.shrink, 10),
        *to_do,
    ]
    tasks = [asyncio.create_task(_repeat(server, loop, stop)) for loop in to_do]
    await stop.wait()
    for wakeup in server.wakeups.values():
        wakeup.set()
    await asyncio.gather(*tasks)


async def _repeat(server: Server, loop: Loop, stop: asyncio.Event) -> None:
    wakeup = server.wakeups.setdefault(loop.name, asyncio.Event())
    while not stop.is_set():
        wakeup.clear()
        pause = loop.idle_seconds
        try:
            if await loop.do_next():
                continue
        except Unavailable as error:
            log.warning("database_away", job=loop.name, cause=str(error))
            pause = 2
        except Exception:
            log.exception("job_failed", job=loop.name)
            pause = 5
        with suppress(TimeoutError):
            await asyncio.wait_for(wakeup.wait(), pause)
    if loop.close:
        await loop.close()

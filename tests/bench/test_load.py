import asyncio
from contextlib import asynccontextmanager, closing, suppress
from email.message import EmailMessage

import aiosmtplib
import pytest

from bench.rig import load
from bench.rig.sink import Sink

ASK = load.request("PUT", "/orders", "token", b"{}")


@asynccontextmanager
async def answering(status):
    """The port of a server that answers each request with `await status()`."""

    async def talk(reader, writer):
        with closing(writer), suppress(asyncio.IncompleteReadError):
            while await reader.readexactly(len(ASK)) == ASK and (code := await status()):
                writer.write(b"HTTP/1.1 %d X\r\nContent-Length: 4\r\n\r\nsaid" % code)

    with closing(await asyncio.start_server(talk, load.HOST, 0)) as server:
        yield server.sockets[0].getsockname()[1]


def in_turn(*statuses):
    left = iter(statuses)

    async def status():
        return next(left)

    return status


async def test_all_lanes_are_in_flight_together_and_every_answer_is_counted():
    together = asyncio.Barrier(4)

    async def status():
        await together.wait()
        return 200

    async with answering(status) as port:
        assert len((await load.drive(port, [[ASK] * 3] * 4)).latencies) == 12


async def test_a_request_that_came_too_early_is_sent_again_and_counted_once():
    async with answering(in_turn(409, 409, 200, 200)) as port:
        assert len((await load.drive(port, [[ASK] * 2])).latencies) == 2


@pytest.mark.parametrize(
    ("statuses", "message"),
    [
        ((200, 422), "PUT /orders gave 422: said"),
        ((409, 409, 200), "gave 409"),
        ((200, None), "closed a connection"),
    ],
)
async def test_anything_but_success_fails_the_run(monkeypatch, statuses, message):
    monkeypatch.setattr(load, "MAX_TRIES", 2)
    async with answering(in_turn(*statuses)) as port:
        with pytest.raises(load.Failed, match=message):
            await load.drive(port, [[ASK] * 2])


async def test_a_server_that_never_answers_fails_the_run(monkeypatch):
    monkeypatch.setattr(load, "MAX_SECONDS", 0.05)
    released = asyncio.Event()

    async def status():
        await released.wait()

    async with answering(status) as port:
        with pytest.raises(load.Failed, match="only 0 answers"):
            await load.drive(port, [[ASK]])
        released.set()


async def test_the_sink_counts_a_repeated_mail_once():
    sink = Sink()
    with closing(await sink.start()):
        for key in "aba":
            mail = EmailMessage()
            mail["From"] = mail["To"] = "ann@bench.test"
            mail["Message-ID"] = f"<{key}@bench.test>"
            mail.set_content("Your move.\n.\n" * 10_000)
            await aiosmtplib.send(mail, hostname=load.HOST, port=sink.port)
    assert sink.message_ids == {b"<a@bench.test>", b"<b@bench.test>"}

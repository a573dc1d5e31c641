"""From commit to mail at the sink, against Turnpost 0.1.0 and against bare aiosmtplib.

In a round, 64 games each play one turn, with 32 requests in flight. Each mail is then checked to be
of that turn, and to hold its picture and its save file.
"""

import asyncio
import email
import time
from dataclasses import dataclass
from email import policy
from functools import partial

import aiosmtplib

from bench.rig import release
from bench.rig.figures import Figure, interleave, ratio
from bench.rig.league import League, open_league
from bench.rig.load import HOST, Failed
from bench.rig.side import Match
from bench.rig.sink import Sink
from bench.rig.stage import Stage, until
from turnpost.settings import Settings

CONNECTIONS = Settings.model_fields["smtp_connections"].default


@dataclass
class Delivery:
    mails: list[bytes]
    seconds: float

    @property
    def rate(self) -> float:
        return len(self.mails) / self.seconds

    @property
    def kilobytes(self) -> float:
        return sum(map(len, self.mails)) / len(self.mails) / 1000


async def measure(stage: Stage) -> list[Figure]:
    python, games = release.install(), stage.size(64, 4)
    async with (
        open_league(stage, "mail", worker=True) as league,
        open_league(stage, None, worker=True, python=python) as old_league,
    ):
        ours, theirs = await league.start_games(games), await old_league.start_games(games)
        for side in (league, old_league):
            await side.mail_sent()
            await side.sql.execute("VACUUM ANALYZE")

        async def turnpost_and_bare() -> tuple[Delivery, Delivery]:
            delivery = await whole_way(league, ours)
            return delivery, await _bare(league.sink, delivery.mails)

        runs = await interleave(
            stage.rounds, turnpost_and_bare, partial(whole_way, old_league, theirs)
        )
        await league.verify(ours)
        await old_league.verify(theirs)
    against_old = [(new.rate, old.rate) for (new, _), old in runs]
    against_bare = [(new.rate, bare.rate) for (new, bare), _ in runs]
    sizes = [(new.kilobytes, old.kilobytes) for (new, _), old in runs]
    return [
        ratio("mails a second, Turnpost / 0.1.0", against_old, "a second", at_least=4),
        ratio("mails a second, Turnpost / bare aiosmtplib", against_bare, "a second"),
        ratio("size of a mail, Turnpost / 0.1.0", sizes, "KB"),
    ]


async def whole_way(league: League, matches: list[Match]) -> Delivery:
    """One turn of each game, from its first commit until the sink has every seat's mail."""
    due = sum(match.script.seats for match in matches)
    with league.sink.keeping() as mails:

        async def all_have_come() -> bool:
            return len(mails) >= due

        started = time.perf_counter()
        await league.play(matches)
        await until("the turn's mail", all_have_come, gap=0.005)
        seconds = time.perf_counter() - started
        await league.mail_sent()
    _check(list(mails.values()), due, matches[0].played + 1)
    return Delivery(list(mails.values()), seconds)


def _check(mails: list[bytes], due: int, turn: int) -> None:
    if len(mails) != due:
        raise Failed(f"{len(mails)} mails came, not {due}")
    for raw in mails:
        message = email.message_from_bytes(raw, policy=policy.compat32)
        kinds = {part.get_content_type() for part in message.walk()}
        if f"turn {turn} " not in message["Subject"] or {"image/png", "application/json"} - kinds:
            raise Failed(f"{message['Subject']!r} isn't turn {turn} with its picture and save")


async def _bare(sink: Sink, mails: list[bytes]) -> Delivery:
    """The very same messages, ready made, over as many connections as Turnpost opens."""

    async def send(share: list[bytes]) -> None:
        async with aiosmtplib.SMTP(hostname=HOST, port=sink.port, start_tls=False) as client:
            for raw in share:
                await client.sendmail("turns@bench.test", ["player@bench.test"], raw)

    started = time.perf_counter()
    await asyncio.gather(*(send(mails[n::CONNECTIONS]) for n in range(CONNECTIONS)))
    return Delivery(mails, time.perf_counter() - started)

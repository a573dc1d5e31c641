"""Several mails and calls under way at once: how many, and in what order."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from sqlalchemy import func, select, text, update

from tests.harness.club import FACE_OFF, open_club
from tests.harness.post import ADDRESS, alerts
from tests.harness.processes import until
from tests.mail.smtp_server import SmtpServer
from turnpost import worker
from turnpost.mail import smtp_pool
from turnpost.mail.transport import open_transport
from turnpost.service.common import Server
from turnpost.service.outbox import send_mail
from turnpost.settings import Settings
from turnpost.store import outbox, outbox_claims, tables
from turnpost.store.outbox import Channel, Notice

CONNECTIONS = 5


@pytest.fixture
async def club(tmp_path, database_url, smtp):
    settings = {"smtp_url": smtp.url, "mail_from": ADDRESS, "private_webhooks": True}
    async with open_club(tmp_path, database_url, **settings) as opened:
        yield opened


@asynccontextmanager
async def working(club, processes=1, channel=Channel.MAIL):
    """Like processes, they share nothing but the database."""
    stop = asyncio.Event()
    async with AsyncExitStack() as exits, asyncio.TaskGroup() as group:
        for _ in range(processes):
            server = Server(club.server.settings, club.server.now)
            exits.push_async_callback(server.close)
            loops = [loop for loop in worker.loops(server) if loop.name == channel]
            group.create_task(worker.work(server, loops, stop))
        try:
            yield
        finally:
            stop.set()


async def queue(club, notices):
    async with club.server.db.write() as connection:
        await outbox.enqueue(connection, notices, club.now)


async def seats_of(club, games):
    """The game and player of each seat, with no mail queued."""
    paths = [await club.game(rules="relay") for _ in range(games)]
    await club.mail()
    return [(path.rpartition("/")[2], one.id) for path in paths for one in club.players.values()]


async def queue_for(club, seats, each=1):
    """Mail that any seat can be sent any number of times. A seat's stand together."""
    await queue(club, [Notice("link", one, game) for game, one in seats for _ in range(each)])


async def rows(club):
    return await club.server.db.rows(select(tables.outbox).order_by(tables.outbox.c.id))


async def count(club, *where):
    return await club.server.db.value(select(func.count()).where(*where))


async def all_sent(club):
    async def none_is_queued():
        return not await count(club, tables.outbox.c.state == "queued")

    await until(none_is_queued)


async def arrivals(club, smtp):
    by_key = {row.key: row for row in await rows(club)}
    return [by_key[one["Message-ID"].strip("<>").partition("@")[0]] for one in smtp.messages]


def in_order(arrived):
    by_seat = defaultdict(list)
    for row in arrived:
        by_seat[row.game_id, row.player_id].append(row.id)
    return all(ids == sorted(set(ids)) for ids in by_seat.values())


async def test_a_slow_server_gets_five_mails_at_once_and_no_two_for_one_seat(club, smtp):
    await queue_for(club, await seats_of(club, 4), each=2)
    smtp.stall()
    async with working(club):
        await asyncio.to_thread(smtp.wait_for, CONNECTIONS)
        assert len({row.lane for row in await arrivals(club, smtp)}) == CONNECTIONS
        assert await count(club, tables.outbox.c.holds_lane) == CONNECTIONS
        smtp.behave()
        await all_sent(club)
    assert len(smtp.messages) == 16 and in_order(await arrivals(club, smtp))


async def test_a_seats_mails_stay_in_order_across_processes(club, smtp):
    await queue_for(club, await seats_of(club, 2), each=8)
    smtp.stall()
    async with working(club, processes=3):
        await asyncio.to_thread(smtp.wait_for, 4)
        assert await send_mail.claim_next(club.server, Channel.MAIL) is None
        smtp.behave()
        await all_sent(club)
    assert len(smtp.messages) == 32 and in_order(await arrivals(club, smtp))


async def test_of_many_who_claim_at_once_one_gets_a_seats_oldest_mail(club):
    await queue_for(club, (await seats_of(club, 1))[:1], each=10)
    for row in (await rows(club))[-10:]:
        claims = (send_mail.claim_next(club.server, Channel.MAIL) for _ in range(6))
        assert [one.id for one in await asyncio.gather(*claims) if one] == [row.id]
        async with club.server.db.write() as connection:
            await outbox.mark(connection, row.id, outbox.State.SENT)


@pytest.mark.parametrize(
    ("processes", "greeting"), [(1, "554 Go away"), (2, SmtpServer.when_full)], ids=["one", "two"]
)
async def test_a_server_that_allows_two_connections_costs_nobody_anything(
    club, smtp, processes, greeting
):
    async def it_has_objected():
        return smtp.turned_away and len(smtp.messages) == 2

    await queue_for(club, await seats_of(club, 4), each=2)
    smtp.most_connections, smtp.when_full = 2, greeting
    smtp.stall()
    async with working(club, processes):
        await until(it_has_objected)
        assert (await club.admin.get("/admin/status"))["mail_down_since"] is None
        smtp.behave()
        await all_sent(club)
    arrived = await arrivals(club, smtp)
    assert len(arrived) == 16 and in_order(arrived)
    assert await alerts(club) == {}
    assert max(row.attempts for row in arrived) <= processes


async def test_fewer_connections_are_used_until_it_is_time_to_try_more(smtp):
    async def burst():
        sends = (pool.send(ADDRESS, "ann@club.test", b"\r\n") for _ in range(20))
        await asyncio.gather(*sends)
        return len({message.envelope.peer for message in smtp.messages[-20:]})

    pool = open_transport(Settings(smtp_url=smtp.url, mail_from=ADDRESS))
    smtp.most_connections = 2
    await burst()
    smtp.most_connections = 100
    assert (await burst(), smtp.turned_away) == (2, CONNECTIONS - 2)
    pool._allowed_until -= smtp_pool.TRY_MORE_AFTER
    assert await burst() == CONNECTIONS
    await pool.close()


async def test_a_server_that_is_full_for_minutes_is_down(club, smtp):
    await queue_for(club, (await seats_of(club, 1))[:1])
    smtp.most_connections = 0
    for minutes, alerted in ((0, []), (4, []), (2, ["mail"])):
        await club.wait(minutes=minutes)
        assert not await send_mail.send_next(club.server, open_transport(club.server.settings))
        assert list(await alerts(club)) == alerted


async def test_a_server_that_is_down_is_an_outage_and_the_order_outlasts_it(club, smtp):
    async def clocks_stand():
        return (await club.admin.get("/admin/status"))["mail_down_since"]

    await queue_for(club, await seats_of(club, 2), each=2)
    smtp.stop()
    async with working(club):
        await until(clocks_stand)
        smtp.start()
    await club.wait(minutes=1)
    async with working(club):
        await all_sent(club)
    assert len(smtp.messages) == 8 and in_order(await arrivals(club, smtp))
    assert not await clocks_stand()


async def test_a_refused_mail_holds_up_its_seat_for_a_minute_and_no_longer(club, smtp):
    await queue_for(club, (await seats_of(club, 1))[:1], each=2)
    smtp.answer("DATA", "451 4.7.1 Try again later")
    for seconds in (0, 2, 4, 8, 16, 32):
        await club.wait(seconds=seconds)
        assert await send_mail.send_next(club.server, open_transport(club.server.settings))
    assert [row.attempts for row in (await rows(club))[-2:]] == [6, 0]
    assert len(await club.mail()) == 1


async def test_a_code_and_a_receipt_go_first_and_a_seats_earlier_mail_with_them(club):
    *others, (game, bob) = await seats_of(club, 2)
    await queue(club, [Notice("turn", one, theirs) for theirs, one in others * 200])
    await queue(club, [Notice("news", bob, game)])
    await club.wait(seconds=1)
    await club.http.post("/api/v1/sign-in", json={"email": "ann@club.test"})
    await queue(club, [Notice("receipt", bob, game)])
    kinds = []
    for _ in range(4):
        notice = await send_mail.claim_next(club.server, Channel.MAIL)
        kinds.append(notice.kind)
        async with club.server.db.write() as connection:
            await outbox.mark(connection, notice.id, outbox.State.SENT)
    assert kinds == ["sign_in", "news", "receipt", "turn"]


async def work_of_a_claim(club):
    """As the database counts it: SQLite's instructions, or the pages that Postgres reads."""
    values = {"of_channel": Channel.MAIL, "now": club.now, "until": club.now + send_mail.CLAIM}
    steps = []
    async with club.server.db.write() as connection:
        if club.server.db.path:
            driver = (await connection.get_raw_connection()).driver_connection
            await driver.set_progress_handler(lambda: steps.append(1), 1)
            assert (await connection.execute(outbox_claims._TAKE, values)).all()
            await driver.set_progress_handler(None, 1)
            return len(steps)
        await connection.execute(text("SET LOCAL plan_cache_mode = force_generic_plan"))
        compiled = outbox_claims._CLAIM._compiled
        await connection.exec_driver_sql(f"PREPARE claim AS {compiled.string}")
        given = ", ".join(f"'{values[name]}'" for name in compiled.positiontup)
        explain = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) EXECUTE claim({given})"
        [explained] = (await connection.exec_driver_sql(explain)).scalar_one()
        await connection.exec_driver_sql("DEALLOCATE claim")
        assert explained["Plan"]["Actual Rows"] == 1
        return explained["Plan"]["Shared Hit Blocks"] + explained["Plan"]["Shared Read Blocks"]


async def test_a_claim_reads_little_more_with_20000_queued_than_with_200(club, ann):
    await queue(club, [Notice("reminder", ann.id)] * 200)
    few = await work_of_a_claim(club)
    await queue(club, [Notice("reminder", ann.id)] * 19_800)
    assert await work_of_a_claim(club) < 3 * few
    await club.server.db.execute(text("ANALYZE"))
    assert await work_of_a_claim(club) < 3 * few
    # A rush of mail usually meets statistics that were taken while nothing was queued.
    await club.server.db.execute(text("UPDATE outbox SET state = 'sent', due_at = NULL"))
    async with club.server.db.read() as connection:
        await connection.execute(text("ANALYZE" if club.server.db.path else "VACUUM ANALYZE"))
    await club.server.db.execute(update(tables.outbox).values(state="queued", due_at=club.now))
    assert await work_of_a_claim(club) < 3 * few


async def test_receivers_that_never_answer_delay_only_their_own_calls(club, ann, bob):
    heard, hang_up = [], asyncio.Event()

    async def receive(reader, writer):
        heard.append(path := (await reader.readuntil(b"}}")).split()[1].decode())
        if path != "/bob":
            await hang_up.wait()
        writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        writer.close()

    async def bob_has_heard():
        return heard.count("/bob") == 3 and len(heard) >= 8

    async with await asyncio.start_server(receive, "127.0.0.1", 0) as receiver:
        url = f"http://127.0.0.1:{receiver.sockets[0].getsockname()[1]}"
        for number in range(5):
            await ann.post("/me/webhooks", {"url": f"{url}/{number}"})
        await bob.post("/me/webhooks", {"url": f"{url}/bob"})
        for _ in range(3):
            await club.game(options=FACE_OFF)
        async with working(club, channel=Channel.WEBHOOK):
            await until(bob_has_heard)
            # Each silent one has its first call open still, and none has been given up.
            assert sorted(heard) == ["/0", "/1", "/2", "/3", "/4", "/bob", "/bob", "/bob"]
            assert not any(row.last_error for row in await rows(club))
            hang_up.set()

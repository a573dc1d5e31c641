import asyncio

from tests.harness.club import Caller
from tests.harness.processes import ADMIN_TOKEN, Process
from tests.harness.remote import client, seated_pair
from turnpost.club.ratings import Side, rate

GAMES = 12


async def test_each_result_counts_once_though_a_server_is_killed(tmp_path, postgres_url):
    one, two = (Process(tmp_path, database_url=postgres_url) for _ in range(2))
    with one, two:
        async with client(one) as first, client(two) as second:
            *_, start = await seated_pair(first, second)
            games = [await start(rules="relay", rated=True) for _ in range(GAMES)]
            doomed, admin = Caller(first, ADMIN_TOKEN), Caller(second, ADMIN_TOKEN)

            def end(by, number):
                winner = "Bob" if number % 3 else "Ann"
                sent = by.post(f"/admin{games[number]}/end", {"winners": [winner]})
                return asyncio.ensure_future(sent)

            cut_off = [end(doomed, number) for number in range(GAMES)]
            await asyncio.wait(cut_off, return_when=asyncio.FIRST_COMPLETED)
            one.kill()
            # A game that is over already refuses this.
            again = [end(admin, number) for number in range(GAMES)]
            await asyncio.gather(*cut_off, *again, return_exceptions=True)
            while len(results := (await admin.get("/admin/results"))["items"]) < GAMES:
                await asyncio.sleep(0.1)
            expected = {}
            for result in results:
                sides = [Side([seat["player"]], seat["place"]) for seat in result["seats"]]
                expected = rate(sides, expected)
            rows = (await admin.get("/ratings", pool="relay"))["items"]
    assert {row["player"]: (row["mu"], row["games"]) for row in rows} == {
        player: (rating.mu, GAMES) for player, rating in expected.items()
    }

import asyncio

from tests.harness.club import FACE_OFF, HOLD
from tests.harness.processes import Process
from tests.harness.remote import client, seated_pair


async def test_two_commits_at_one_instant_on_two_servers_resolve_once_with_both_lists(
    tmp_path, postgres_url
):
    one, two = (Process(tmp_path, "--no-worker", database_url=postgres_url) for _ in range(2))
    with one, two:
        async with client(one) as first, client(two) as second:
            ann, bob, start = await seated_pair(first, second)

            async def trial():
                game = await start(rules="conquest", options=FACE_OFF)
                await asyncio.gather(ann.send(game, 1, HOLD["Ann"]), bob.send(game, 1, HOLD["Bob"]))
                while (step := (await bob.get(game))["step"]) == 1:
                    await asyncio.sleep(0.05)
                events = (await ann.get(f"{game}/steps/1/report"))["events"]
                return step, sorted(event["seat"] for event in events if event["kind"] == "deploy")

            for _ in range(50):
                outcomes = await asyncio.gather(*(trial() for _ in range(4)))
                assert outcomes == [(2, ["Ann", "Bob"])] * 4
            # One turn mail for each of the two steps, and no more.
            notices = (await bob.get("/me/outbox", limit=500))["items"]
            assert sorted(notice["step"] for notice in notices) == [1] * 200 + [2] * 200

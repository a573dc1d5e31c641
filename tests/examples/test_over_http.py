from tests.examples.plugins import EXAMPLE, each_example, with_plugin
from tests.harness.processes import Process, until
from tests.harness.remote import client, seated_pair


@each_example
async def test_the_installed_example_is_played_over_http(tmp_path, installed, source):
    with Process(tmp_path, extra_env=with_plugin(installed[source])) as server:
        async with client(server) as http:
            ann, bob, start = await seated_pair(http, http)
            assert "sealed_bids" in [one["name"] for one in (await ann.get("/rules"))["items"]]
            page = (await http.get(f"{server.url}/help/rules/sealed_bids")).text
            assert ("Win the most points" if source == EXAMPLE else "bid 4") in page
            game = await start(rules="sealed_bids", options={"lots": 1})
            await ann.send(game, 1, "bid 9999", 422)
            await ann.send(game, 1, "bid 3")
            await bob.send(game, 1, "bid 4")

            async def winners():
                return (await ann.get(game))["winners"]

            assert await until(winners) == ["Bob"]

"""Two real workers, which are killed while they run a competition."""

import time
from collections import Counter
from random import Random

from tests.harness.cups import GAME
from tests.harness.processes import Process, wait_until
from tests.web.browser import Site

PLAYERS = 6


def test_each_result_counts_once_and_each_game_is_made_once(tmp_path, database_url):
    luck = Random(1)
    workers = [Process(tmp_path, command="worker", database_url=database_url) for _ in range(2)]
    with Process(tmp_path, "--no-worker", database_url=database_url) as api:
        site = Site(api)
        players = {one.id: one for one in (site.player(f"P{n}") for n in range(PLAYERS))}
        new = {"name": "Cup", "format": "round_robin", "game": GAME, "entrants": list(players)}
        cup = f"/competitions/{site.admin.post('/competitions', new)['id']}"

        def open_games():
            return [game for game in site.admin.get(cup)["games"] if game["status"] == "playing"]

        try:
            for worker in workers:
                worker.launch()
            site.admin.post(f"{cup}/start")
            for round in range(1, PLAYERS):
                wait_until(lambda: len(open_games()) == PLAYERS // 2)
                for game in open_games():
                    players[game["players"][1]].post(f"/games/{game['id']}/surrender")
                if round in (2, 4):
                    # The next round is stored, and its games are being made.
                    wait_until(lambda round=round: site.admin.get(cup)["round"] > round)
                    time.sleep(luck.random() / 20)
                    for worker in workers:
                        worker.kill()
                        worker.launch()
            wait_until(lambda: site.admin.get(cup)["status"] == "finished")
        finally:
            for worker in workers:
                worker.kill()
        shown, games = site.admin.get(cup), site.admin.get("/admin/games")["items"]
        assert sorted(game["id"] for game in shown["games"]) == sorted(g["id"] for g in games)
        assert len({frozenset(game["players"]) for game in shown["games"]}) == len(games) == 15
        won = Counter(game["players"][0] for game in shown["games"])
        assert {row["player"]: row["points"] for row in shown["standings"]} == won

from tests.harness.club import TRIO
from tests.harness.toy import Toy
from turnpost.engine import Model, Seat


class Pot(Model):
    mine: int
    theirs: list[tuple[Seat, str, int]]


def pot(self, view, orders, teammates):
    theirs = [(seat, one.source, one.orders[0].coins) for seat, one in teammates.items()]
    return Pot(mine=sum(bid.coins for bid in orders), theirs=theirs)


def bids(*coins):
    return [{"type": "bid", "coins": one} for one in coins]


async def test_a_plug_in_forecasts_any_list_given_only_its_teams(ann, bob, cat, toy, monkeypatch):
    monkeypatch.setattr(Toy, "has_teams", True)
    game = await toy([{"name": name, "team": team} for name, team in zip(TRIO, "AAB", strict=True)])
    path = f"{game}/steps/1/forecast"
    assert await ann.post(path, {"orders": []}) == {"forecast": None}

    monkeypatch.setattr(Toy, "forecast", pot)
    await bob.send(game, 1, bids(2), commit=False)
    await cat.send(game, 1, bids(3))
    told = await ann.post(path, {"orders": bids(4, 9999)})
    assert told["forecast"] == {"mine": 10003, "theirs": [["Bob", "draft", 2]]}
    assert (await cat.post(path, {"orders": []}))["forecast"]["theirs"] == []
    assert (await ann.get(f"{game}/steps/1/orders"))["orders"] == []
    await ann.json("POST", path, {"orders": [{"type": "dance"}]}, 422)
    await ann.json("POST", f"{game}/steps/2/forecast", {"orders": []}, 409)


async def test_nothing_is_forecast_before_a_seat_has_begun(club, ann):
    game = await club.game(options={"move_order": "no_luck_cycle"})
    await ann.json("POST", f"{game}/steps/1/forecast", {"orders": []}, 409)

import json

import pytest

from tests.engine.auction import Auction
from turnpost.engine import Refusal
from turnpost.engine.saves import open_save
from turnpost.testing import Table, registered


@pytest.fixture
def table():
    table = Table(Auction, options={"hoard": 7777}, seed="the secret seed")
    table.play({"A": "bid 5", "B": "bid 6"})
    table.play({"A": "bid 7"})
    return table


def opened(file):
    with registered(Auction):
        return open_save(file if isinstance(file, bytes) else json.dumps(file).encode())


def test_a_save_has_the_public_fields_and_no_secret(table):
    save = table.save("B")
    assert {"format", "game", "seed_hash", "view", "events"} <= save.keys()
    assert (save["seat"], save["step"], save["turn"], save["phase"]) == ("B", 3, 3, "bidding")
    assert (save["chain"], save["options"]["hoard"]) == (table.last.chain, None)
    assert table.seed not in json.dumps(save)


def test_its_events_are_those_since_the_seat_last_acted_as_that_seat_saw_them(table):
    def bids(name):
        return [one["data"] for one in table.save(name)["events"] if one["kind"] == "bid"]

    assert bids("A") == [{"coins": 7, "by": "A"}]
    assert bids("B") == [{}, {"coins": 6, "by": "B"}, {}]


def test_a_save_does_not_change_as_the_game_goes_on(table):
    before = table.save("B", 3)
    table.play_bots()
    assert table.save("B", 3) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_save_opens_to_the_same_view(table, encoding):
    assert opened(json.dumps(table.save("B")).encode(encoding)).view == table.view("B")


@pytest.mark.parametrize("file", [b"", b"[]", b"{}", b"null", b"[" * 100_000], ids=range(5))
def test_other_files_are_refused(file):
    with pytest.raises(Refusal, match="not a save file"):
        opened(file)


@pytest.mark.parametrize(
    ("edit", "message"),
    [({"format": 2}, "newer"), ({"view": {}}, "not a save"), ({"seats": [1]}, "not a save")],
)
def test_a_damaged_or_newer_save_is_refused(table, edit, message):
    with pytest.raises(Refusal, match=message):
        opened(table.save("A") | edit)

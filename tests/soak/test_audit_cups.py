"""The audit of competitions passes a sound one, and finds each thing that it looks for."""

from sqlalchemy import update

from tests.harness.cups import Cup
from tests.harness.post import on_one_database
from tests.soak import audit_cups
from tests.soak.ledger import Ledger
from turnpost.service.competitions import new_games, running
from turnpost.service.ratings import counting
from turnpost.service.turns import resolve
from turnpost.store import matches, tables


class Client:
    def __init__(self, club):
        self._club = club

    async def ask(self, dice, token, method, path, **options):
        return await self._club.admin.request(method, path, **options)


async def failed_checks(club, cup):
    await cup.favourites_win()
    ledger = Ledger(cups={cup.id})
    await audit_cups.check(ledger, Client(club), club.server.db)
    return set(ledger.findings)


@on_one_database
async def test_a_result_that_the_standings_lose_or_turn_round_is_found(club):
    cup = await Cup.start(club, "round_robin", 2)
    assert await failed_checks(club, cup) == set()
    await club.server.db.execute(update(tables.matches).values(outcome="draw"))
    assert await failed_checks(club, cup) == {"standings"}


@on_one_database
async def test_a_game_that_a_withdrawal_cancels_in_its_lobby_is_no_fault(club, monkeypatch):
    async def leave_it_in_its_lobby(server, game):
        return game

    with monkeypatch.context() as patch:
        patch.setattr(resolve, "catch_up_briefly", leave_it_in_its_lobby)
        patch.setattr(running, "ANSWER_WITHIN", 0)
        cup = await Cup.start(club, "ladder", 2)
        await club.server.drain()
        await new_games.make_next(club.server)
        await cup.act("Ann", "withdraw")
    [game] = (await club.admin.get("/admin/games"))["items"]
    assert (game["reason"], len((await cup.shown())["walkovers"])) == ("cancelled", 1)
    assert await failed_checks(club, cup) == set()


@on_one_database
async def test_a_result_that_is_rated_twice_is_found(club, monkeypatch):
    once = counting.rate
    monkeypatch.setattr(counting, "rate", lambda sides, before: once(sides, once(sides, before)))
    assert await failed_checks(club, await Cup.start(club, "knockout", 2)) == {"ratings"}


@on_one_database
async def test_a_game_that_is_made_twice_is_found(club, monkeypatch):
    give_game = matches.give_game

    async def forget_it_once(*_):
        monkeypatch.setattr(matches, "give_game", give_game)
        return True

    monkeypatch.setattr(matches, "give_game", forget_it_once)
    assert await failed_checks(club, await Cup.start(club, "knockout", 2)) == {"cups"}

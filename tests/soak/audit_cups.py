"""Competitions and ratings, against a count of the games that shares no code with theirs."""

import random
from collections import Counter, defaultdict
from math import comb, isclose

from openskill.models import BradleyTerryFull
from sqlalchemy import select

from tests.harness.processes import ADMIN_TOKEN
from turnpost.store import games, tables


async def check(ledger, client, database):
    async def get(path, **params):
        return (await client.ask(random.Random(), ADMIN_TOKEN, "GET", path, params=params)).json()

    pools = dict(await database.rows(select(tables.competitions.c["id", "pool"])))
    if pools.keys() != ledger.cups:
        ledger.find("cups", f"{sorted(pools)} are stored, but {sorted(ledger.cups)} were made")
    in_cups = select(tables.games.c.id).where(tables.games.c.competition_id.is_not(None))
    made = await games.get_many(database, [row.id for row in await database.rows(in_cups)])
    cancelled = [game for game in made if was_cancelled(game)]
    stored = [game for game in made if not was_cancelled(game)]
    for cup_id in pools:
        shown = await get(f"/competitions/{cup_id}")
        theirs = [game for game in stored if game.competition_id == cup_id]
        ledger.count["competitions"] += 1
        ledger.count["competition games"] += len(theirs)
        walkovers = Counter(tuple(one["players"]) for one in shown["walkovers"])
        if Counter(tuple(_players(g)) for g in cancelled if g.competition_id == cup_id) - walkovers:
            ledger.find("cups", f"{shown['name']}: a cancelled game gave no walkover")
        for text in _games_not_made_once(shown, theirs):
            ledger.find("cups", f"{shown['name']}: {text}")
        for text in _results_not_counted_once(shown, [game for game in theirs if game.result]):
            ledger.find("standings", f"{shown['name']}: {text}")
    for pool in set(pools.values()):
        played = [game for game in stored if game.result and pools[game.competition_id] == pool]
        for text in _misrated((await get("/ratings", pool=pool))["items"], played):
            ledger.find("ratings", f"{pool}: {text}")


def was_cancelled(game):
    """A withdrawal that finds a match's game in its lobby makes the match a walkover."""
    return bool(game.competition_id and game.result and game.entry is None)


def _games_not_made_once(shown, stored):
    if shown["status"] != "finished" and shown["format"] != "ladder":
        yield f"it stopped in round {shown['round']}"
    listed = Counter(game["id"] for game in shown["games"])
    if listed != Counter(game.id for game in stored):
        yield f"it lists {listed.total()} games, but {len(stored)} were made for it"
    size, pairs = len(shown["standings"]), {frozenset(_players(game)) for game in stored}
    due = {"round_robin": comb(size, 2), "swiss": (shown["rounds"] or 0) * size // 2}
    if shown["format"] in due and not len(stored) == len(pairs) == due[shown["format"]]:
        yield f"{len(pairs)} pairs played {len(stored)} games"
    lives = {"knockout": 1, "double_knockout": 2}.get(shown["format"])
    losses = Counter(
        player
        for game in stored
        if game.result
        for player, score in zip(_players(game), _scores(game), strict=True)
        if score == 0
    )
    if lives and max(losses.values(), default=0) > lives:
        yield "a player who was out played on"


def _results_not_counted_once(shown, finished):
    scores = defaultdict(Counter)
    for game in finished:
        for player, score in zip(_players(game), _scores(game), strict=True):
            scores[player][score] += 1
    for row in shown["standings"]:
        won, drawn, lost = (scores[row["player"]][score] for score in (1, 0.5, 0))
        counted = row["won"], row["drawn"], row["lost"], row["points"]
        if counted != (won, drawn, lost, won + drawn / 2):
            yield f"{row['name']} has {counted}, but won {won}, drew {drawn} and lost {lost}"


def _misrated(rows, finished):
    model, played = BradleyTerryFull(), Counter()
    ratings = defaultdict(model.rating)
    for game in sorted(finished, key=lambda game: game.finish_number):
        players = _players(game)
        ranks = [2 - int(2 * score) for score in _scores(game)]
        after = model.rate([[ratings[player]] for player in players], ranks=ranks)
        ratings.update(zip(players, (side[0] for side in after), strict=True))
        played.update(players)
    if {row["player"]: row["games"] for row in rows} != played:
        yield f"{sum(row['games'] for row in rows)} seats are rated, and {played.total()} played"
    for row in rows:
        due = ratings[row["player"]]
        if not (
            isclose(row["mu"], due.mu, abs_tol=1e-5)
            and isclose(row["sigma"], due.sigma, abs_tol=1e-5)
        ):
            yield f"{row['name']} has mu {row['mu']}, but the games give {due.mu}"


def _players(game):
    return [seat.player_id for seat in game.seats]


def _scores(game):
    winners = game.result.winners
    return [int(seat in winners) for seat in (0, 1)] if len(winners) == 1 else [0.5, 0.5]

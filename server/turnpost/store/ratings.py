"""The rated games of each pool, and the ratings that follow from them."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, delete, exists, insert, select, update

from turnpost.club.ratings import Rating
from turnpost.store import results, tables
from turnpost.store.database import Connection, Database, upsert

_pools, _rated, _ratings = tables.pools.c, tables.rated_seats.c, tables.ratings.c
_players = tables.players.c

_RATING = "mu", "sigma", "games"
_AT_SEAT = update(tables.rated_seats).where(
    _rated.game_id == bindparam("game"), _rated.seat == bindparam("at_seat")
)


@dataclass(frozen=True)
class RatedSeat:
    pool: str
    number: int
    seat: int
    game_id: str
    player_id: str
    finished_at: datetime
    side: int | None = None
    place: int | None = None


_RATED_SEATS = select(*_rated[tuple(RatedSeat.__dataclass_fields__)])


async def keep_pool(connection: Connection, name: str, title: str) -> None:
    new = upsert(connection, tables.pools).values(name=name, title=title)
    keeping = new.on_conflict_do_update(index_elements=[_pools.name], set_={"title": title})
    await connection.execute(keeping)


async def lock_pool(connection: Connection, pool: str) -> int | None:
    """Gives the number from which its results wait to be rated, if any do."""
    query = select(_pools.rate_from).where(_pools.name == pool).with_for_update(key_share=True)
    number: int | None = await connection.scalar(query)
    return number


async def set_rate_from(connection: Connection, pool: str, number: int | None) -> None:
    await connection.execute(
        update(tables.pools).where(_pools.name == pool).values(rate_from=number)
    )


async def pool_that_waits(db: Database) -> str | None:
    pool: str | None = await db.value(select(_pools.name).where(_pools.rate_from.is_not(None)))
    return pool


async def add(connection: Connection, seats: Sequence[RatedSeat]) -> None:
    await connection.execute(insert(tables.rated_seats), [asdict(seat) for seat in seats])


async def of_game(connection: Connection, game_id: str) -> list[RatedSeat]:
    rows = await connection.execute(_RATED_SEATS.where(_rated.game_id == game_id))
    return [RatedSeat(*row) for row in rows]


async def set_places(connection: Connection, seats: Sequence[RatedSeat]) -> None:
    rows = [{**_key(seat), "side": seat.side, "place": seat.place} for seat in seats]
    await connection.execute(_AT_SEAT, rows)


async def starting_at(connection: Connection, pool: str, number: int, most: int) -> list[RatedSeat]:
    query = _RATED_SEATS.where(_rated.pool == pool, _rated.number >= number)
    rows = await connection.execute(query.order_by(_rated.number, _rated.seat).limit(most))
    return [RatedSeat(*row) for row in rows]


async def set_ratings_after(
    connection: Connection, rated: Sequence[tuple[RatedSeat, Rating | None]]
) -> None:
    rows = [
        _key(seat) | (asdict(rating) if rating else dict.fromkeys(_RATING))
        for seat, rating in rated
    ]
    await connection.execute(_AT_SEAT, rows)


async def latest(
    connection: Connection, pool: str, players: Collection[str], before: int = 2**62
) -> dict[str, Rating]:
    """Each player's rating after their last result that counts, of those `before` a number."""
    counted = _rated.pool == pool, _rated.mu.is_not(None)
    theirs = select(_rated.number).where(
        *counted, _rated.player_id == _players.id, _rated.number < before
    )
    last = theirs.order_by(_rated.number.desc()).limit(1).scalar_subquery()
    found = await connection.execute(select(_players.id, last).where(_players.id.in_(players)))
    numbers = {player: number for player, number in found if number is not None}
    rows = await connection.execute(
        select(_rated.player_id, _rated.number, *_rated[_RATING]).where(
            _rated.pool == pool, _rated.number.in_(set(numbers.values()))
        )
    )
    return {
        player: Rating(*rest) for player, number, *rest in rows if numbers.get(player) == number
    }


async def publish(connection: Connection, pool: str, players: Collection[str]) -> None:
    """Put those players' latest ratings in the pool's table."""
    found = await latest(connection, pool, players)
    theirs = _ratings.pool == pool, _ratings.player_id.in_(players)
    await connection.execute(delete(tables.ratings).where(*theirs))
    if rows := [{"pool": pool, "player_id": one, **asdict(found[one])} for one in found]:
        await connection.execute(insert(tables.ratings), rows)


async def pools_in_use(db: Database) -> Sequence[Row[*tuple[Any, ...]]]:
    in_use = exists().where(_ratings.pool == _pools.name)
    return await db.rows(select(tables.pools).where(in_use).order_by(_pools.title, _pools.name))


async def table(
    db: Database, pool: str, skip: int, most: int
) -> list[tuple[results.Named, Rating]]:
    """Best first."""
    query = (
        select(*results.NAMED, *_ratings[_RATING])
        .join_from(tables.ratings, tables.players)
        .where(_ratings.pool == pool, ~results.IS_ERASED)
        .order_by(_ratings.mu.desc(), _players.id)
    )
    rows = await db.rows(query.offset(skip).limit(most))
    return [(results.Named(*row[:3]), Rating(*row[3:])) for row in rows]


async def in_pool(connection: Connection, pool: str) -> dict[str, Rating]:
    query = select(_ratings.player_id, *_ratings[_RATING]).where(_ratings.pool == pool)
    return {player: Rating(*rest) for player, *rest in await connection.execute(query)}


async def after_game(
    db: Database, game_id: str, player_id: str | None
) -> tuple[str, Rating] | None:
    """The pool's title and their rating, if the game has been rated and they were."""
    query = select(_pools.title, *_rated[_RATING]).join(tables.rated_seats)
    theirs = _rated.game_id == game_id, _rated.player_id == player_id, _rated.mu.is_not(None)
    rows = await db.rows(query.where(*theirs))
    return next(((title, Rating(*rest)) for title, *rest in rows), None)


async def of_player(db: Database, player_id: str) -> list[tuple[str, str, Rating]]:
    """Each pool's name and title, and their rating in it. The most played comes first."""
    query = select(_pools.name, _pools.title, *_ratings[_RATING]).join(tables.ratings)
    query = query.where(_ratings.player_id == player_id).order_by(
        _ratings.games.desc(), _pools.name
    )
    return [(name, title, Rating(*rest)) for name, title, *rest in await db.rows(query)]


async def history(
    db: Database, pool: str, player_id: str, most: int
) -> list[tuple[datetime, Rating]]:
    """Their rating after each of their last games, oldest first."""
    query = select(_rated.finished_at, *_rated[_RATING]).where(
        _rated.player_id == player_id, _rated.pool == pool, _rated.mu.is_not(None)
    )
    rows = await db.rows(query.order_by(_rated.number.desc()).limit(most))
    return [(at, Rating(*rest)) for at, *rest in reversed(rows)]


def _key(seat: RatedSeat) -> dict[str, Any]:
    return {"game": seat.game_id, "at_seat": seat.seat}

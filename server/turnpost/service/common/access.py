"""Who is asking, and what is theirs."""

import hmac
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from turnpost.engine import NameIndex, Problem, Refusal
from turnpost.service.common.errors import Conflict, Forbidden, NotFound, NotSignedIn
from turnpost.service.common.server import Server
from turnpost.store import games, holders, keys, watching
from turnpost.store.game import Game, GameStatus, Seat
from turnpost.store.players import Player


@dataclass(frozen=True)
class Caller:
    player_id: str | None = None
    admin: bool = False
    only_game: str | None = None
    """A mailed link opens the player's seat in this game, and nothing else of theirs."""
    token_id: str = ""

    def account(self) -> str:
        """The player's id, for an act that reaches beyond one seat."""
        if self.player_id is None:
            raise Forbidden("this takes a player's token; the admin's holds no seat")
        if self.only_game:
            raise Forbidden("a mailed link opens only its own game; sign in for this")
        return self.player_id

    def require_admin(self) -> None:
        if not self.admin:
            raise Forbidden("this takes the admin's token")

    def require_member(self) -> None:
        """The admin's token counts as one, and a mailed link doesn't."""
        if not self.admin:
            self.account()

    def can_find(self, player: Player) -> bool:
        """Whether they may see that player's page, and invite them by their id."""
        return self.admin or self.player_id == player.id or (player.listed and not player.disabled)

    def hosts(self, game: Game) -> bool:
        """A mailed link has the host's powers only in the lobby, where no play is at stake."""
        may = not self.only_game or game.status == GameStatus.LOBBY
        return self.player_id is not None and game.host_id == self.player_id and may


ADMIN = Caller(admin=True, token_id="admin")


async def authenticate(server: Server, token: str) -> Caller:
    return (await authenticate_at(server, token, None))[0]


async def authenticate_at(
    server: Server, token: str, game_id: str | None
) -> tuple[Caller, Game | None]:
    """Reads the game in the same round trip. `visible` says whether it is the caller's."""
    digest, admins = keys.hashed(token), server.settings.admin_token
    if admins and hmac.compare_digest(digest, keys.hashed(admins.get_secret_value())):
        return ADMIN, await games.get(server.db, game_id) if game_id else None
    holder, game = await holders.find(server.db, digest, game_id)
    if holder is None or (holder.expires_at and holder.expires_at <= server.now()):
        raise NotSignedIn("this token is unknown, revoked or expired")
    if holder.disabled:
        raise NotSignedIn("the admin has disabled this player")
    return Caller(holder.player_id, holder.admin, holder.only_game, holder.token_id), game


async def still_valid(server: Server, callers: Collection[Caller]) -> set[Caller]:
    """A stream outlasts the check of its token, which may have been revoked since."""
    good = await watching.good_tokens(server.db, {one.token_id for one in callers}, server.now())
    return {caller for caller in callers if caller == ADMIN or caller.token_id in good}


def visible(caller: Caller, game: Game | None) -> Game:
    """A game that isn't the caller's looks like one that doesn't exist."""
    in_reach = game is not None and caller.only_game in {None, game.id}
    if game and in_reach and (caller.admin or caller.hosts(game) or game.seat_of(caller.player_id)):
        return game
    raise NotFound("you have no game with that id")


async def my_game(server: Server, caller: Caller, game_id: str) -> Game:
    return visible(caller, await games.get(server.db, game_id))


def my_seat(caller: Caller, game: Game) -> Seat:
    seat = game.seat_of(caller.player_id)
    if seat is None:
        raise NotFound("you hold no seat in this game")
    return seat


def seats_named(game: Game, names: Iterable[str]) -> list[Seat]:
    """Each once, in the table's sequence."""
    index = NameIndex("seat", ((seat.name, seat.number) for seat in game.seats))
    found = [index.find(name) for name in names]
    if problems := [one for one in found if isinstance(one, Problem)]:
        raise Refusal(*problems)
    return [seat for seat in game.seats if seat.number in found]


def seat_named(game: Game, name: str) -> Seat:
    return seats_named(game, [name])[0]


def playing_seat(caller: Caller, game: Game) -> Seat:
    """The caller's seat in a game that has started."""
    seat = my_seat(caller, game)
    if game.entry is None:
        cancelled = game.status == GameStatus.FINISHED
        raise Conflict("the game was cancelled" if cancelled else "the game hasn't started yet")
    if not seat.seated:
        raise Conflict("join the game first")
    return seat

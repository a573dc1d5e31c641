"""Acts by consent: one seat or the host proposes, and every other live seat must agree."""

from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import insert, select, update

from turnpost.service.common import Caller, Conflict, Forbidden, NotFound, Server
from turnpost.service.common.access import my_game, my_seat, visible
from turnpost.service.common.clock import in_words
from turnpost.service.common.schemas import Page, ResponseModel
from turnpost.service.games import audit_log, open_step
from turnpost.service.games.transaction import Transaction, transaction
from turnpost.service.hosting import permissions
from turnpost.service.hosting.acts import Act, End, Extend, Force, Replace, SetClock
from turnpost.service.turns import resolve
from turnpost.store import keys, tables
from turnpost.store.games import Game, Seat

_ACT: TypeAdapter[Act] = TypeAdapter(Act)
_proposals = tables.proposals.c


class Proposal(ResponseModel):
    id: str
    by: str
    text: str
    state: Literal["open", "carried", "rejected", "lapsed"]
    """It lapses with the turn, at a rewind, and once its step or its seat is gone."""
    waiting_for: list[str]


async def propose(server: Server, caller: Caller, game_id: str, act: Act) -> Proposal:
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = game.seat_of(caller.player_id)
        if not (caller.hosts(game) or (seat and seat.seated and not seat.out)):
            raise Forbidden("only the host and seats that are still playing may propose")
        phase = open_step.require_under_way(game)
        others = [other for other in game.seats if other is not seat and not other.out]
        if others and all(_plain_bot(other) for other in others) and not caller.hosts(game):
            raise Forbidden("bots can't consent, so this needs the host or the admin")
        if isinstance(act, Replace):
            caller.account()
        act.check(game)
        await permissions.charge(tx, caller)
        row = {
            "id": keys.new_id(),
            "game_id": game.id,
            "turn": phase.turn,
            "player_id": caller.player_id,
            "act": act.model_dump(mode="json"),
            "consents": [caller.player_id],
            "state": "open",
            "created_at": tx.now,
        }
        await tx.execute(insert(tables.proposals), row)
        line = _log(tx, caller, "propose", act)
        tx.mail("news", [s for s in _awaited(game, row, tx.now) if s.seated], line=line)
        await _carry_if_agreed(tx, row)
    await resolve.wait_for_result(tx, step=True)
    return _shown(game, row, tx.now)


async def answer(
    server: Server, caller: Caller, game_id: str, proposal_id: str, *, agree: bool
) -> Proposal:
    async with transaction(server, game_id) as tx:
        game = visible(caller, tx.game)
        seat = my_seat(caller, game)
        rows = await _of_game(server, game, _proposals.id == proposal_id)
        if not rows:
            raise NotFound("this game has no such proposal")
        row = rows[0]
        if _state(game, row) != "open":
            raise Conflict(f"this proposal is {_state(game, row)}")
        if seat not in _awaited(game, row, tx.now) and caller.player_id not in row["consents"]:
            raise Forbidden("this proposal doesn't need your consent")
        if agree:
            await _change(tx, row, consents=[*{*row["consents"], caller.player_id}])
            await _carry_if_agreed(tx, row)
        else:
            _log(tx, caller, "reject", _ACT.validate_python(row["act"]))
            await _change(tx, row, state="rejected")
    await resolve.wait_for_result(tx, step=True)
    return _shown(game, row, tx.now)


async def of_open_step(server: Server, caller: Caller, game_id: str) -> Page[Proposal]:
    game = await my_game(server, caller, game_id)
    rows = await _of_game(server, game, _proposals.state == "open")
    live = [row for row in rows if _state(game, row) == "open"]
    return Page(items=[_shown(game, row, server.now()) for row in live], next=None)


def _plain_bot(seat: Seat) -> bool:
    return seat.bot and seat.player_id is None


def _awaited(game: Game, row: dict[str, Any], now: datetime) -> list[Seat]:
    """A seat that is overdue can't block what is proposed about it."""
    act = _ACT.validate_python(row["act"])
    as_of = game.paused_at or now
    # Until a timeout has been judged, a reply may lie unread or a seat be owed extra time.
    held = game.timeout_at is not None and game.timeout_at <= as_of
    past = (as_of - game.deadline).total_seconds() if game.deadline and not held else -1
    about = act.about(game)

    def excused(seat: Seat) -> bool:
        if seat.bot:
            # Its player is away, and is asked only about their own seat or the result.
            return not (seat is about or (isinstance(act, End) and act.winners))
        overdue = seat.overdue or (seat.waiting and past >= seat.extra_seconds)
        return overdue and (seat is about or isinstance(act, Force))

    return [
        seat
        for seat in game.seats
        if seat.player_id and not seat.out
        if seat.player_id not in row["consents"] and not excused(seat)
    ]


async def _carry_if_agreed(tx: Transaction, row: dict[str, Any]) -> None:
    if not _awaited(tx.game, row, tx.now):
        act = _ACT.validate_python(row["act"])
        await permissions.carry_out(tx, Caller(row["player_id"]), act, logged_as="seats")
        await _change(tx, row, state="carried")


async def _change(tx: Transaction, row: dict[str, Any], **values: Any) -> None:
    row.update(values)
    await tx.execute(update(tables.proposals).where(_proposals.id == row["id"]), values)
    tx.touch()


async def _of_game(server: Server, game: Game, *where: Any) -> list[dict[str, Any]]:
    query = select(tables.proposals).where(_proposals.game_id == game.id, *where)
    return [row._asdict() for row in await server.db.rows(query.order_by(_proposals.id))]


def _log(tx: Transaction, caller: Caller, what: str, act: Act) -> dict[str, Any]:
    about = act.about(tx.game)
    return audit_log.add(tx, caller, what, about=about and about.number, proposal=_words(act))


def _words(act: Act) -> str:
    """With no name or address, as it goes in the log for good."""
    facts = {**vars(act), "about": "{about}"}
    if isinstance(act, SetClock):
        facts["clock"] = act.clock.describe() if act.clock else "no deadlines"
    if isinstance(act, Extend):
        facts["by"] = in_words(act.by)
    return act.wording.format_map(facts)


def _state(game: Game, row: dict[str, Any]) -> str:
    if row["state"] != "open":
        return str(row["state"])
    act = _ACT.validate_python(row["act"])
    about = act.about(game)
    overtaken = (isinstance(act, Extend | Force) and act.step != game.step) or (about and about.out)
    return "open" if game.phase and game.phase.turn == row["turn"] and not overtaken else "lapsed"


def _shown(game: Game, row: dict[str, Any], now: datetime) -> Proposal:
    act, state = _ACT.validate_python(row["act"]), _state(game, row)
    about, by = act.about(game), game.seat_of(row["player_id"])
    text = _words(act).replace("{about}", about.name if about else "")
    if isinstance(act, End):
        text += (
            f", with {' and '.join(game.names[n] for n in act.winning(game)) or 'nobody'} winning"
        )
    awaited = _awaited(game, row, now) if state == "open" else []
    names = [seat.name for seat in awaited]
    return Proposal(
        id=row["id"], by=by.name if by else "host", text=text, state=state, waiting_for=names
    )

"""A proposal in its game: whether it still stands, who has a say, and how it is decided."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from turnpost.engine import Refusal, registry
from turnpost.service.common import Caller, Denied, Server
from turnpost.service.games import adjudication, audit_log, positions
from turnpost.service.games.transaction import Transaction
from turnpost.service.hosting import consent, permissions
from turnpost.service.hosting.acts import Act, Doer, End, Extend, Force
from turnpost.service.hosting.consent import Voter
from turnpost.service.turns import attendance, unread_replies
from turnpost.store import proposals
from turnpost.store.game import Game, Seat, SeatStatus
from turnpost.store.outbox import Notice
from turnpost.store.proposals import State, StoredProposal

_ACT: TypeAdapter[Act] = TypeAdapter(Act)


@dataclass
class Vote:
    game: Game
    stored: StoredProposal
    act: Act
    facts: dict[str, Any]

    @property
    def state(self) -> str:
        state = self.stored.state
        lapsed = state == State.OVERTAKEN or (state == State.OPEN and not self._stands())
        return State.LAPSED if lapsed else state

    @property
    def is_open(self) -> bool:
        return self.state == State.OPEN

    @property
    def seats(self) -> list[Seat]:
        """Those that may have a say."""
        returning = self.facts.get("returning", ())
        return [
            seat
            for seat in self.game.seats
            if not seat.out or (seat.number in returning and seat.status == SeatStatus.SURRENDERED)
        ]

    async def voters(self, server: Server) -> list[Voter]:
        game, made = self.game, self.stored.created_at
        as_of = await unread_replies.read_until(server, game, server.now())
        needs_every_move = await _needs_every_move(server, game)
        return [
            Voter(
                seat,
                agreed=seat.player_id in self.stored.consents,
                late=await attendance.is_late(server, game, seat, as_of),
                silence=await attendance.silence(server, game, seat, as_of),
                unanswered=as_of - made - await attendance.on_vacation(server, seat, made, as_of),
                indispensable=needs_every_move and seat.waiting,
            )
            for seat in self.seats
        ]

    async def waiting_for(self, server: Server) -> list[Seat]:
        return consent.waiting_for(self.game, self.act, await self.voters(server), server.now())

    async def agree(self, tx: Transaction, player_id: str) -> None:
        self.stored.consents = sorted({*self.stored.consents, player_id})
        await self._save(tx, State.OPEN)
        if not await self.waiting_for(tx.server):
            await self.carry(tx)

    async def turn_down(self, tx: Transaction, player_id: str) -> None:
        is_own = player_id == self.stored.player_id
        line = audit_log.add(
            tx, Caller(player_id), "withdraw" if is_own else "reject", **self.facts
        )
        backers = set(self.stored.consents) - {player_id}
        tx.mail("news", [seat for seat in tx.seated if seat.player_id in backers], line=line)
        await self._save(tx, State.WITHDRAWN if is_own else State.REJECTED)
        if not is_own:
            self._tell_host(tx, by=line["seat"])

    async def carry(self, tx: Transaction) -> None:
        try:
            await permissions.carry_out(tx, Doer(Caller(self.stored.player_id), "seats"), self.act)
        except (Denied, Refusal):
            # It has become impossible since it was proposed, which is no error of the last voter's.
            await self.lapse(tx)
        else:
            await self._save(tx, State.CARRIED)
            self._tell_host(tx)

    async def lapse(self, tx: Transaction) -> None:
        audit_log.add(tx, "server", "lapse", **self.facts)
        await self._save(tx, State.LAPSED)
        self._tell_host(tx)

    def _tell_host(self, tx: Transaction, by: int | None = None) -> None:
        """A host with no seat gets none of the table's mail. One who just proposed it knows."""
        game, stored = self.game, self.stored
        is_news = stored.created_at < tx.now or stored.consents != [stored.player_id]
        if stored.seat is None and (is_news or stored.state != State.CARRIED):
            outcome = {"state": stored.state, "by": by, "facts": self.facts}
            tx.notices.append(Notice("decided", stored.player_id, game.id, game.step, outcome))

    async def _save(self, tx: Transaction, state: State) -> None:
        self.stored.state = state
        await proposals.save(await tx.connection(), self.stored)
        tx.touch()
        names_winners = isinstance(self.act, End) and self.act.winners
        if names_winners and state in {State.REJECTED, State.LAPSED}:
            await adjudication.note_dispute(tx)

    def _stands(self) -> bool:
        game, act, stored = self.game, self.act, self.stored
        about, seat = act.about(game), game.seat_of(stored.player_id)
        if game.phase is None or (about and about.out) or act.changes_nothing(game, "seats"):
            return False
        if stored.player_id != game.host_id and (seat is None or seat.out):
            return False
        if isinstance(act, Extend | Force) and act.step != game.step:
            return False
        # Those who agreed to a rewind didn't know that it would bring this seat back too.
        if "out" in self.facts and self.facts["out"] != list(game.phase.out):
            return False
        # Skipping a seat ends the turn, and must not end the vote on what to do about that seat.
        return game.phase.turn == stored.turn or bool(about and about.misses)


async def _needs_every_move(server: Server, game: Game) -> bool:
    if not registry.is_installed(game.rules) or positions.rule_set_of(game).has_bot():
        return False
    return not (await positions.rules_of(server, game)).can_skip()


async def of(server: Server, game: Game, stored: StoredProposal) -> Vote:
    act, facts = _ACT.validate_python(stored.act), stored.facts
    if facts is None:
        facts = {**await act.facts(server, game), "proposed": act.act, "proposal_id": stored.id}
    return Vote(game, stored, act, facts)


async def undecided(tx: Transaction) -> list[Vote]:
    found = await proposals.undecided(await tx.connection(), tx.game.id)
    return [await of(tx.server, tx.game, stored) for stored in found]

"""A game as the server tells of it, and finding one by its name."""

from datetime import datetime, timedelta
from typing import Annotated, Any
from urllib.parse import quote

import typer
from pydantic import BaseModel

from turnpost.cli.client.remote import Remote
from turnpost.cli.client.terminal import Failure
from turnpost.engine import JudgedRules, fold, registry
from turnpost.engine.words import time_in_words

GameName = Annotated[str, typer.Argument(help="The game's name or id.")]
Step = Annotated[int | None, typer.Option(min=1, help="This step, instead of the current one.")]


class Seat(BaseModel):
    name: str
    team: str | None
    status: str
    bot: bool
    vacant: bool
    misses: int = 0
    plays_as: str | None = None
    bank: float | None = None
    deadline: datetime | None = None
    put_off_by: list[str] = []

    @property
    def title(self) -> str:
        return f"{self.name} as {self.plays_as}" if self.plays_as else self.name

    @property
    def standing(self) -> str:
        return "bot" if self.bot and self.status == "joined" else self.status

    @property
    def time_bank(self) -> str:
        if self.bank is None or self.standing != "joined":
            return ""
        return f"{self.name} {time_in_words(timedelta(seconds=self.bank), 2)}"

    @property
    def extra_time(self) -> str:
        causes = " and ".join(cause.replace("_", " ") for cause in self.put_off_by)
        return causes and f"{self.name} has until {local(self.deadline)} ({causes})."


class Game(BaseModel):
    id: str
    name: str
    rules: str
    options: dict[str, Any]
    status: str
    step: int
    turn: int | None
    phase: str | None
    waiting_for: list[str]
    due: datetime | None = None
    winners: list[str]
    seats: list[Seat]
    you: str | None
    must_begin: bool
    rated: bool = False
    public: bool = False

    @property
    def path(self) -> str:
        return f"/games/{quote(self.id, safe='')}"

    @property
    def kind(self) -> str:
        return ", ".join([self.rules, *["rated"] * self.rated, *["public"] * self.public])

    def title_of(self, step: int) -> str:
        is_open = step == self.step and self.phase
        return f"turn {self.turn} ({self.phase}) of {self.name}" if is_open else self.name

    def sent(self, name: str, step: int) -> str:
        """The receipt of an upload."""
        command = f"turnpost take-back {self.id} --step {step}"
        return f"Sent {name} for {self.title_of(step)}. To take it back: {command}"

    def repeated(self, deed: str) -> str:
        """The server takes it for a retry, but the player may have picked up an old file."""
        return f"You {deed} for an earlier move of {self.name}. Nothing has changed."

    @property
    def parses_orders(self) -> bool:
        return not registry.is_installed(self.rules) or registry.rule_set(self.rules).parses_orders

    @property
    def has_judge(self) -> bool:
        known = registry.is_installed(self.rules)
        return known and issubclass(registry.rule_set(self.rules), JudgedRules)

    @property
    def is_over(self) -> bool:
        return self.status == "finished"

    @property
    def has_joined(self) -> bool:
        return any(
            s.name == self.you and s.status not in {"invited", "declined"} for s in self.seats
        )

    @property
    def waits_for_me(self) -> bool:
        return self.you in self.waiting_for

    @property
    def standing(self) -> str:
        if self.is_over:
            return f"won by {', '.join(self.winners)}" if self.winners else "over, and no seat won"
        if self.status == "lobby":
            invited = any(s.name == self.you and s.status == "invited" for s in self.seats)
            return "you are invited" if invited else "waiting for players"
        paused = " (paused)" if self.status == "paused" else ""
        if self.waits_for_me:
            return ("your move, once you begin" if self.must_begin else "your move") + paused
        return f"waiting for {', '.join(self.waiting_for) or 'the server'}{paused}"


class _Listed(BaseModel):
    id: str
    name: str


class Receipt(BaseModel):
    digest: str
    ignored: list[str] = []
    answer: str = ""


def local(moment: datetime | None) -> str:
    return f"{moment.astimezone():%a %d %b %H:%M %Z}" if moment else ""


def find(
    remote: Remote, wanted: str, *, vacant_too: bool = False, public_too: bool = False
) -> Game:
    """A name that several games share means the one that is still going, and is never a guess."""
    named: dict[str, Game] = {}
    for filters in [{}, {"open": "true"}] if vacant_too else [{}]:
        for game in remote.items(Game, "/games", **filters):
            if game.id == wanted:
                return game
            if fold(game.name) == fold(wanted):
                named[game.id] = game
    fits = [game for game in named.values() if not game.is_over] or list(named.values())
    if not fits and public_too:
        fits = _public(remote, wanted)
    if not fits:
        raise Failure(f"you have no game called {wanted!r}; `turnpost games` lists yours")
    if len(fits) > 1:
        choices = (f"{game.id}: {game.rules}, {game.standing}" for game in fits)
        raise Failure(f"several games are called {wanted!r}; give the id of one:", choices)
    return fits[0]


def _public(remote: Remote, wanted: str) -> list[Game]:
    """The finished public games with that id or name."""
    listed = remote.items(_Listed, "/results")
    ids = [one.id for one in listed if one.id == wanted or fold(one.name) == fold(wanted)]
    return [remote.ask(Game, "GET", f"/games/{quote(id, safe='')}") for id in ids]


def current_step(game: Game) -> int:
    if game.step == 0:
        raise Failure(f"{game.name} hasn't started")
    return game.step


def step_to_play(game: Game) -> int:
    """After a missed deadline, what is sent may well have been meant for the move that is gone."""
    step = current_step(game)
    if game.waits_for_me and any(seat.misses for seat in game.seats if seat.name == game.you):
        raise Failure(
            f"you missed your last deadline, and it is now {game.title_of(step)}; "
            f"if this is for that move, add --step {step}"
        )
    return step

"""What a player does about their own seat: `decline`, `take-back`, `substitute` and the like."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client import votes
from turnpost.cli.client.game import Game, GameName, Step, current_step, find, local
from turnpost.cli.client.looking import own_orders, show_own_orders, show_standing
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import Failure, Yes, confirm, say
from turnpost.engine.words import count_of


class MailChoice(StrEnum):
    ALL = "all"
    TURNS = "turns"
    NONE = "none"


class _Account(BaseModel):
    vacation_until: datetime | None
    vacation_days_left: int

    def __str__(self) -> str:
        left = f"{count_of(self.vacation_days_left, 'vacation day')} left"
        if self.vacation_until:
            return f"You are on vacation until {local(self.vacation_until)}, and have {left}."
        return f"You aren't on vacation, and have {left}."


def status(game: GameName) -> None:
    """Show whom a game waits for, my orders, and its open proposals."""
    remote = Remote.signed_in()
    found = find(remote, game)
    show_standing(found)
    if found.you and not found.is_over:
        say(str(remote.ask(_Account, "GET", "/me")))
    for proposal in votes.still_open(remote, found):
        say(f"Proposal {proposal.code}: {proposal}")
    if found.phase and found.has_joined and not found.must_begin:
        show_own_orders(remote, found)


def decline(game: GameName) -> None:
    """Turn an invitation down, or leave a game that hasn't started."""
    remote = Remote.signed_in()
    found = find(remote, game)
    remote.ask(dict, "POST", f"{found.path}/decline")
    say(f"You have declined {found.name}.")


def take_back(game: GameName, step: Step = None) -> None:
    """Make my committed orders a draft again, or take back the file that I passed on."""
    remote = Remote.signed_in()
    found = find(remote, game)
    if step is None:
        step = current_step(found)
        if step > 1 and not (found.waits_for_me or own_orders(remote, found).committed):
            step -= 1  # A file resolves its step at once.
    with in_doubt(f"look at `turnpost status {found.id}`"):
        remote.ask_once(dict, "DELETE", f"{found.path}/steps/{step}/commit")
    say(f"Taken back. In {found.name} it is {remote.ask(Game, 'GET', found.path).standing}.")


def vacation(
    days: Annotated[int | None, typer.Argument(min=1, help="How many, from now.")] = None,
    end: Annotated[bool, typer.Option("--end", help="Come back early.")] = False,
) -> None:
    """Stop my clocks for some days, in every game that allows it, or show how many are left."""
    if days and end:
        raise Failure("give a number of days or --end, not both")
    remote = Remote.signed_in()
    if days:
        with in_doubt("look at `turnpost vacation`"):
            account = remote.ask_once(_Account, "POST", "/me/vacation", json={"days": days})
    else:
        account = remote.ask(_Account, *(("DELETE", "/me/vacation") if end else ("GET", "/me")))
    say(str(account))


def substitute(
    game: GameName,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Keep my seat after all.")] = False,
) -> None:
    """Offer my seat to any member. It stays mine until one takes it."""
    remote = Remote.signed_in()
    found = find(remote, game)
    remote.ask(dict, "DELETE" if withdraw else "POST", f"{found.path}/substitute")
    offered = "no longer offered" if withdraw else "offered, and is yours until a member takes it"
    say(f"Your seat in {found.name} is {offered}.")


def surrender(game: GameName, yes: Yes = False) -> None:
    """Leave a game for good."""
    remote = Remote.signed_in()
    found = find(remote, game)
    confirm(f"Surrender {found.name} as {found.you}? That can't be undone", yes)
    remote.ask(dict, "POST", f"{found.path}/surrender")
    say(f"You have surrendered {found.name}.")


def notify(
    game: GameName,
    mail: Annotated[
        MailChoice,
        typer.Argument(
            case_sensitive=False, help="With turns, only what waits for me, and the end."
        ),
    ],
) -> None:
    """Choose how much of a game's mail I get."""
    remote = Remote.signed_in()
    found = find(remote, game)
    remote.ask(dict, "PUT", f"{found.path}/mail", json={"mail": mail})
    say(f"Your choice of mail for {found.name} is now: {mail}.")

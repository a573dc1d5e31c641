"""`turnpost agree` and `turnpost reject`."""

from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client.game import Game, GameName, find
from turnpost.cli.client.remote import Remote, in_doubt
from turnpost.cli.client.terminal import Failure, Yes, confirm, say

CODE_LENGTH = 6

Code = Annotated[str | None, typer.Argument(help="Its code, as `turnpost status` shows it.")]


class Proposal(BaseModel):
    id: str
    by: str
    yours: bool = False
    text: str
    state: str
    waiting_for: list[str]

    @property
    def code(self) -> str:
        return self.id[-CODE_LENGTH:]

    @property
    def standing(self) -> str:
        awaited = ", ".join(self.waiting_for)
        return f"It waits for {awaited}." if awaited else f"It is {self.state}."

    def __str__(self) -> str:
        return f"{self.by} proposes to {self.text}. {self.standing}"


def agree(game: GameName, proposal: Code = None, yes: Yes = False) -> None:
    """Agree to a proposal."""
    after = _answer(game, proposal, "agree", yes)
    say(f"You have agreed to {after.text}. {after.standing}")


def reject(game: GameName, proposal: Code = None, yes: Yes = False) -> None:
    """Turn a proposal down, or withdraw my own."""
    after = _answer(game, proposal, "reject", yes)
    say(f"You have {'withdrawn' if after.yours else 'rejected'} the proposal to {after.text}.")


def still_open(remote: Remote, game: Game) -> list[Proposal]:
    return list(remote.items(Proposal, f"{game.path}/proposals"))


def _answer(game: str, code: str | None, answer: str, yes: bool) -> Proposal:
    remote = Remote.signed_in()
    found = find(remote, game)
    listed = still_open(remote, found)
    fits = [one for one in listed if code is None or code.lower() in {one.code, one.id}]
    if not listed:
        raise Failure(f"{found.name} has no open proposal")
    if len(fits) != 1:
        raise Failure("give the code of one of these:", (f"{one.code}: {one}" for one in listed))
    # Another may have taken the place of the one that the player has in mind.
    confirm(f"{fits[0].by} proposes to {fits[0].text}. {answer.title()}?", yes or code is not None)
    with in_doubt(f"look at `turnpost status {found.id}`"):
        return remote.ask_once(Proposal, "POST", f"{found.path}/proposals/{fits[0].id}/{answer}")

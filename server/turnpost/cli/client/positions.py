"""A seat's position, from a save file or from the server."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from turnpost.cli.client.game import Game
from turnpost.cli.client.remote import Remote, retrying
from turnpost.cli.client.terminal import Failure
from turnpost.engine import Refusal, SeatInfo, codec, registry
from turnpost.engine.contract import Rules
from turnpost.engine.problems import problems_of
from turnpost.engine.saves import open_save

MAX_SAVE = 64 * 1024 * 1024


class _Event(BaseModel):
    text: str


class Label(BaseModel):
    """What a save says of itself."""

    game: str
    seat: str
    step: int
    turn: int
    phase: str | None
    events: list[_Event]


@dataclass(frozen=True)
class Position:
    rules: Rules
    view: object


def in_file(path: Path) -> tuple[Position, Label]:
    with path.open("rb") as file:
        data = file.read(MAX_SAVE + 1)
    if len(data) > MAX_SAVE:
        raise Failure(f"{path} is not a save file: it has more than {MAX_SAVE >> 20} MB")
    if path.suffix.lower() != ".json" and b"{" not in data[:100]:
        raise Failure(f"{path} is not a save file that this command can read")
    return _opened(data, str(path))


def on_server(remote: Remote, game: Game, step: int) -> tuple[Position, Label | None]:
    """The step's save has the map and the events; the view may have moved on since."""
    if not registry.is_installed(game.rules):
        raise Failure(f"this needs the {game.rules} rules, which aren't installed here")
    rule_set, label = registry.rule_set(game.rules), None
    if rule_set.passes_files:
        # Its save is the uploaded file, and each download of that shows in the game's log.
        seats = [SeatInfo(seat.name, seat.team) for seat in game.seats]
        rules = rule_set(codec.read_options(rule_set, game.options, seats), seats)
    else:
        data = retrying(lambda: remote.read("GET", f"{game.path}/steps/{step}/save"))
        position, label = _opened(data, f"the save of step {step}")
        if step != game.step:
            return position, label
        rules = position.rules
    view = remote.ask(dict, "GET", f"{game.path}/view")
    return Position(rules, codec.read_view(rules, view)), label


def _opened(data: bytes, name: str) -> tuple[Position, Label]:
    try:
        save = open_save(data)
        save.rules.describe(save.view)  # fails where an edit has set its parts at odds
        return Position(save.rules, save.view), Label.model_validate(save.data)
    except Refusal as refusal:
        raise Failure(f"{name}: {str(refusal).splitlines()[0]}") from None
    except LookupError:
        raise Failure(f"{name}: this save is damaged; fetch it again") from None
    except ValidationError as error:
        raise Failure(f"{name}: this is not a save file: {problems_of(error)[0]}") from None

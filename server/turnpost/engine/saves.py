"""Save files: a seat's view and latest events, complete enough to show and check orders offline."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from turnpost.engine import codec, registry
from turnpost.engine.contract import Rules
from turnpost.engine.events import Event
from turnpost.engine.journal import Entry
from turnpost.engine.phase import Phase
from turnpost.engine.problems import Problem, Refusal, problems_of
from turnpost.engine.reports import report
from turnpost.engine.seats import SeatInfo
from turnpost.engine.text import decode

FORMAT = 1


def make_save(
    rules: Rules, game: str, seed_hash: str, opening: Entry, events: Iterable[Event], seat: int
) -> codec.Json:
    """The save of the step that `opening` opened.

    `events` are those of the entries from step `opening.acted[seat]` up to `opening`.
    """
    view = rules.view(codec.load_state(rules, opening.state), seat)
    return {
        "format": FORMAT,
        "game": game,
        "rules": rules.name,
        "seat": rules.names[seat],
        "seats": [{"name": one.name, "team": one.team} for one in rules.seats],
        "step": opening.opens,
        "turn": opening.phase.turn,
        "phase": opening.phase.name if isinstance(opening.phase, Phase) else None,
        "seed_hash": seed_hash,
        "chain": opening.chain,
        "options": codec.show_options(rules),
        "view": codec.show_view(rules, view),
        "events": report(rules, events, seat),
        **codec.public_material(rules),
    }


@dataclass(frozen=True)
class OpenSave:
    data: codec.Json
    rules: Rules
    """Knows only what the save does, so only the methods that take a view are of use."""
    view: Any


def open_save(file: bytes) -> OpenSave:
    try:
        data = json.loads(decode(file))
        if data["format"] > FORMAT:
            raise Refusal(Problem("newer_format", "this save needs a newer Turnpost"))
        rule_set = registry.rule_set(data["rules"])
        seats = TypeAdapter(list[SeatInfo]).validate_python(data["seats"])
        source = rule_set.material_type
        material = source and source.model.model_validate(data[source.kind])
        rules = rule_set(codec.read_options(rule_set, data["options"], seats), seats, material)
        return OpenSave(data, rules, codec.read_view(rules, data["view"]))
    except KeyError as error:
        cause = f"it has no {error}"
    except ValidationError as error:
        cause = str(problems_of(error)[0])
    except (ValueError, TypeError, RecursionError) as error:
        cause = str(error)
    raise Refusal(Problem("not_a_save", f"this is not a save file: {cause}"))

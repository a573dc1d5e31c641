"""The sequence of play: what happens as each phase ends."""

from collections.abc import Callable
from typing import Any

from turnpost.engine import Event, seat_ref
from turnpost.rules.front import duels, missions, upkeep
from turnpost.rules.front.cities import city_control
from turnpost.rules.front.schedule import reinforcements, withdrawals
from turnpost.rules.front.state import PHASES, Letter
from turnpost.rules.front.supply import determine_supply
from turnpost.rules.front.theatre import SIDES
from turnpost.rules.front.war import War

Action = Callable[[War], None]

END_OF_TURN: dict[str, Action] = {
    "reset_units": upkeep.reset_units,
    "city_control": city_control,
    "air_return": upkeep.air_return,
    "supply": determine_supply,
    "replacements": upkeep.replacements,
    "losses": upkeep.losses,
    "initiative": upkeep.initiative,
    "date": upkeep.next_week,
    "last_turn": upkeep.last_turn,
    "weather": upkeep.weather,
    "tem": upkeep.tem,
}


def end_turn(war: War) -> None:
    for step, action in END_OF_TURN.items():
        before_its_effects = len(war.events)
        action(war)
        news = _news(war, step)
        event = Event("upkeep", None, {"step": step, **news}, routine=not news)
        war.events.insert(before_its_effects, event)
        if war.state.ending:
            return
    war.state.turn_just_ended = True


END_OF_PHASE: dict[Letter, list[Action]] = {
    "a": [city_control, reinforcements, withdrawals],
    "b": [
        missions.set_out,
        duels.air_air_combat,
        duels.air_naval_combat,
        duels.naval_naval_combat,
        missions.tactical_bombing,
        missions.temporary_supply,
        missions.landings,
        missions.change_bases,
        city_control,
        reinforcements,
        withdrawals,
    ],
    "c": [city_control],
    "d": [city_control],
    "e": [city_control],
    "f": [end_turn],
}

_NEXT: dict[Letter, Letter] = {"a": "b", "b": "c", "c": "d", "d": "e", "e": "f", "f": "a"}


def end_phase(war: War) -> None:
    state, actor = war.state, war.state.actor
    war.events.append(Event("phase_ended", actor, {"phase": PHASES[state.letter]}, routine=True))
    for action in END_OF_PHASE[state.letter]:
        action(war)
    state.attacked.clear()
    state.letter = _NEXT[state.letter]
    state.handovers += state.actor != actor


def _news(war: War, step: str) -> dict[str, Any]:
    """What both sides learn from a step."""
    state = war.state
    match step:
        case "initiative":
            return {"initiative": seat_ref(state.initiative)}
        case "date":
            return {"date": war.scenario.date_of(state.turn).isoformat()}
        case "last_turn" if state.ending:
            points = [{"seat": seat_ref(side), "points": war.points(side)} for side in SIDES]
            return {"result": state.ending.reason, "points": points}
        case "weather":
            zones = zip(war.scenario.zones, state.weather, strict=True)
            return {"weather": [{"zone": zone.name, "weather": name} for zone, name in zones]}
    return {}

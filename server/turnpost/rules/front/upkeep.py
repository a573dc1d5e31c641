"""The steps that end a turn. `sequence.py` has their order."""

from dataclasses import asdict

from turnpost.rules.front.scenario import Zone
from turnpost.rules.front.state import NOWHERE, Ending, Losses
from turnpost.rules.front.tables import MAX_TEM, TURNS_TO_FATIGUE, Weather
from turnpost.rules.front.theatre import SIDES
from turnpost.rules.front.war import War, add


def reset_units(war: War) -> None:
    for unit in war.units():
        run = unit.attack_run + 1 if unit.attacked else 0
        unit.held = run >= TURNS_TO_FATIGUE
        unit.attack_run = 0 if unit.held else run
        unit.spent, unit.attacked, unit.assigned_to = 0, False, None
        unit.mission, unit.target, unit.cargo = None, NOWHERE, []
        if unit.held:
            war.confide("fatigue", unit.side, unit=war.name(unit))


def air_return(war: War) -> None:
    for unit in war.units("air"):
        unit.at = unit.base


def replacements(war: War) -> None:
    for side, force in enumerate(war.state.forces):
        carried = force.replacements
        force.replacements += war.scenario.sides[side].replacements
        if force.replacements:
            war.confide("replacements", side, carried=carried, points=force.replacements)


def losses(war: War) -> None:
    for side, force in enumerate(war.state.forces):
        turn, total = force.turn_losses, force.losses
        for new, tally in ((turn.sustained, total.sustained), (turn.caused, total.caused)):
            for arm, steps in new.items():
                add(tally, arm, steps)
        if turn != Losses():
            war.confide("losses", side, **asdict(turn))
        force.turn_losses = Losses()


def initiative(war: War) -> None:
    state = war.state
    if state.forces[1 - state.initiative].attacks > state.forces[state.initiative].attacks:
        state.initiative = 1 - state.initiative
    for force in state.forces:
        force.attacks = 0


def next_week(war: War) -> None:
    war.state.turn += 1


def last_turn(war: War) -> None:
    if war.state.turn > war.scenario.turns:
        winners = tuple(s for s in SIDES if war.points(s) >= war.scenario.points_to_win(s))
        war.state.ending = Ending(winners, "victory" if winners else "stalemate")


def weather(war: War) -> None:
    month = war.scenario.date_of(war.state.turn).month
    war.state.weather = [_forecast(war, zone, month) for zone in war.scenario.zones]


def _forecast(war: War, zone: Zone, month: int) -> Weather:
    for season in zone.climate:
        if month in season.months or not season.months:
            # Sorted, as a database may store the scenario's keys in another order.
            chances = sorted(season.chances.items())
            return war.dice.choice([name for name, weight in chances for _ in range(weight)])
    return "clear"


def tem(war: War) -> None:
    for unit in war.units():
        if unit.battles >= war.house.battles_per_tem and unit.tem < MAX_TEM:
            unit.battles -= war.house.battles_per_tem
            unit.tem += 1
            war.confide("tem", unit.side, unit=war.name(unit), tem=unit.tem)

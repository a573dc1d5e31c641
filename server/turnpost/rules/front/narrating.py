"""A sentence for each event."""

from typing import Any

from turnpost.engine import Report
from turnpost.engine.words import count_of

_SENTENCES = {
    "phase_ended": "{seat} ended the {phase} phase.",
    "no_orders": "{seat} gave no orders. The {phase} phase goes on until `end phase`.",
    "order_lapsed": "The order for {subject} lapsed: earlier orders didn't go as planned.",
    "combat_put_off": (
        "None of your combat orders were played, since {why}. Your combat phase is still open."
    ),
    "mission": "{unit} has its mission: {mission}, {at}.",
    "reserve_assigned": "{unit} is assigned to {to} for this turn.",
    "replaced": "{unit} took {steps} of replacements, and has {strength}.",
    "placed": "{unit} will enter at {at}.",
    "reinforcement": "{unit} arrived at {at}.",
    "delayed": "{unit} couldn't enter at {at}, and waits a week.",
    "withdrawal": "{unit} was withdrawn from the theatre.",
    "air_combat": "Air combat over {at}: {duel}.",
    "air_naval_combat": "Air strike on ships at {at}: {duel}.",
    "naval_combat": "Naval combat at {at}: {duel}.",
    "cargo_lost": "The troops aboard {unit} lost {lost}.",
    "turned_back": "{unit} was turned back from its {mission} mission: {cause}.",
    "bombing": "{seat}'s {unit} bombed {at}, where the troops lost {lost}.",
    "no_target": "{unit} found nothing to bomb at {at}.",
    "supply_delivered": "{unit} made {at} a supply source for this turn.",
    "landing": "{unit} landed at {at}.",
    "rebased": "{unit} is now based at {at}.",
    "evacuated": "{unit} lost its base and {lost}, and made for {to}.",
    "support": "{unit} added {value} to the battle at {at}.",
    "attack": (
        "{seat} attacked {defenders} at {at} with {attackers}, at {odds}, and rolled {die}: "
        "the attackers lost {attacker_lost} and the defenders {defender_lost}."
    ),
    "retreat": "{seat}'s {unit} retreated to {to}.",
    "trapped": "{seat}'s troops at {at} had no way back, and lost {lost} more.",
    "advance": "{seat}'s {unit} advanced into {to}.",
    "destroyed": "{seat}'s {unit} was destroyed.",
    "city_taken": "{seat} took {city} ({at}).",
    "fatigue": "{unit} has attacked five turns running, and is held by fatigue for a turn.",
    "cut_off": "{unit} is out of supply{attrition}.",
    "resupplied": "{unit} is in supply again.",
    "replacements": "Replacement points: {points}, of which {carried} carried over.",
    "losses": "Steps lost this turn: {sustained}. Losses caused: {caused}.",
    "tem": "{unit}'s TEM rose to {tem}.",
}
_DUEL = (
    "{seat}'s {attacker} engaged {defender}; "
    "the attackers lost {attacker_lost} and the defenders {defender_lost}"
)

_UPKEEP = {
    "reset_units": "Units are ready for a new turn, and reserves are back with their HQs.",
    "city_control": "Control of the cities was checked.",
    "air_return": "Aircraft returned to their bases.",
    "supply": "Supply was traced.",
    "replacements": "Unused replacement points were carried over.",
    "losses": "The turn's losses were counted.",
    "initiative": "{initiative} has the initiative.",
    "date": "The date is now {date}.",
    "last_turn": "That was not the last turn.",
    "weather": "The weather: {weather}.",
    "tem": "Units that have fought were checked for a rise in TEM.",
}


def narrate(report: Report) -> str:
    data = report.data
    match report.kind:
        case "start":
            sides = " and ".join(f"{one['seat']} leads {one['side']}" for one in data["sides"])
            return f"{data['scenario']}: {sides}."
        case "move":
            return _move(report)
        case "upkeep" if "result" in data:
            points = ", ".join(f"{one['seat']} {one['points']}" for one in data["points"])
            return f"The last turn ends in {data['result']}. City points: {points}."
    words = {key: _worded(key, value) for key, value in data.items()} | {"seat": report.seat}
    words["subject"] = data.get("unit", data.get("at"))
    words["attrition"] = f", and lost {words['lost']}" if data.get("lost") else ""
    if "attacker" in data:
        words["duel"] = _DUEL.format_map(words)
    sentence = _UPKEEP[data["step"]] if report.kind == "upkeep" else _SENTENCES[report.kind]
    return sentence.format_map(words)


def tally(steps: dict[Any, int]) -> str:
    return ", ".join(f"{count} {arm}" for arm, count in sorted(steps.items())) or "none"


def ratio(odds: int) -> str:
    return f"{odds / 100:g}:1" if odds >= 100 else f"1:{100 / odds:.2g}"


def _worded(key: str, value: Any) -> Any:
    match key:
        case "lost" | "steps" | "attacker_lost" | "defender_lost":
            return count_of(value, "step") if value else "no steps"
        case "attackers" | "defenders":
            return ", ".join(value)
        case "odds":
            return ratio(value)
        case "cause":
            return "it had the worst of the fight" if value == "combat" else "the hex was occupied"
        case "mission":
            return value.replace("_", " ")
        case "sustained" | "caused":
            return tally(value)
        case "weather":
            return ", ".join(f"{one['zone']} {one['weather']}" for one in value)
    return "its HQ" if key == "at" and value is None else value


def _move(report: Report) -> str:
    data, who = report.data, f"{report.seat}'s {report.data['unit']}"
    if path := data.get("path"):
        went = f"moved from {path[0]} to {path[-1]}" if len(path) > 1 else f"stayed in {path[0]}"
        return f"{who} {went}{', stopped by a hidden enemy' if data['stopped'] else ''}."
    if "to" not in data:
        return f"{who} left {data['from']} and went out of sight."
    if "from" not in data:
        return f"{who} came into sight at {data['to']}."
    return f"{who} moved from {data['from']} to {data['to']}."

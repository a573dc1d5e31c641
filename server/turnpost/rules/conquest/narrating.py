"""Events as sentences. Any field but a card's name may be null, lost in the fog."""

from typing import Any

from turnpost.engine import Report
from turnpost.engine.words import count_of
from turnpost.rules.conquest.atlas import Atlas
from turnpost.rules.conquest.fields import card_title
from turnpost.rules.conquest.words import armies

_REASONS = {
    "not_held": "the territory was in other hands",
    "attack_only": "an attack doesn't enter friendly land",
    "transfer_only": "a transfer enters only friendly land",
    "diplomacy": "diplomacy forbids it",
    "no_armies": "no army was free to move",
    "seat_out": "that seat is out",
}


def narrate(atlas: Atlas, report: Report) -> str:
    who, data = report.seat or "Someone", report.data
    match report.kind:
        case "pick":
            return f"{who} starts in {_place(atlas, data['territory'])}."
        case "deploy":
            return f"{who} deployed {armies(data['armies'])} in {_place(atlas, data['territory'])}."
        case "transfer" | "move":
            return f"{who} moved {armies(data['armies'])} {_route(atlas, data)}."
        case "attack":
            return f"{who} {_attack(atlas, data)}.{_whose(report.wording)}"
        case "skipped":
            why = f": {_REASONS[data['reason']]}" if data["reason"] else ""
            return f"{who} moved nothing {_route(atlas, data)}{why}."
        case "card":
            return f"{who} played {_a_card(data)}{_card_targets(atlas, data)}{_card_result(data)}."
        case "discard":
            return (
                f"{who} {'had to discard' if data.get('forced') else 'discarded'} {_a_card(data)}."
            )
        case "card_gone":
            return f"{who} couldn't use {_a_card(data)}: a teammate had it."
        case "pieces":
            got = (count_of(n, f"{card_title(card)} piece") for card, n in data["pieces"].items())
            return f"{who} received {', '.join(got)}."
        case "eliminated":
            return f"{who} has no land left, and is out."
    raise ValueError(f"conquest has no event {report.kind!r}")


def _attack(atlas: Atlas, data: dict[str, Any]) -> str:
    verb = {True: "captured", False: "failed to take", None: "attacked"}[data["captured"]]
    text = f"{verb} {_place(atlas, data['to'])} from {_place(atlas, data['from'])}"
    if data["armies"] is not None:
        text += f" with {armies(data['armies'])}"
    losses = [
        count_of(data[f"{side}s_lost"], side)
        for side in ("attacker", "defender")
        if data[f"{side}s_lost"] is not None
    ]
    return f"{text}; {' and '.join(losses)} fell" if losses else text


def _whose(wording: dict[str, Any]) -> str:
    if "loser" not in wording:
        return ""
    return f" The land was {wording['loser']}'s." if wording["loser"] else " The land was neutral."


def _a_card(data: dict[str, Any]) -> str:
    return f"{'an' if data['card'][0] in 'aeiou' else 'a'} {card_title(data['card'])} card"


def _card_targets(atlas: Atlas, data: dict[str, Any]) -> str:
    if "from" in data:
        return f" for {armies(data['armies'])} {_route(atlas, data)}"
    if "territory" in data:
        return f" on {_place(atlas, data['territory'])}"
    if "bonus" in data:
        return f" on {atlas.bonuses.label(atlas.bonuses.numbers[data['bonus']])}"
    if "seats" in data:
        return f" between {' and '.join(data['seats'])}"
    return f" on {data['seat']}" if "seat" in data else ""


def _card_result(data: dict[str, Any]) -> str:
    if "failed" in data:
        return f", in vain: {_REASONS[data['failed']]}"
    garrison = f" with {armies(data['armies'])}" if data.get("armies") is not None else ""
    match data["card"]:
        case "reinforcement":
            return f" for {armies(data['armies'])}"
        case "blockade" | "emergency_blockade":
            return f", which turned neutral{garrison}"
        case "gift":
            return f", which went to {data['seat']}{garrison}"
        case "bomb":
            return f", killing {armies(data['killed'])}"
    return ""


def _route(atlas: Atlas, data: dict[str, Any]) -> str:
    return f"from {_place(atlas, data['from'])} to {_place(atlas, data['to'])}"


def _place(atlas: Atlas, territory_id: int | None) -> str:
    if territory_id is None:
        return "a place in the fog"
    return atlas.territories.label(atlas.territories.numbers[territory_id])

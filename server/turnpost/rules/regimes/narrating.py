"""A sentence for each event."""

from collections.abc import Callable, Mapping

from turnpost.engine import Report
from turnpost.engine.words import count_of
from turnpost.rules.regimes.game import Data


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "nothing"


def narrate(report: Report) -> str:
    sentence = _SENTENCES[report.kind]
    return sentence.format(**report.data) if isinstance(sentence, str) else sentence(report.data)


def _loop(data: Data) -> str:
    step = data["step"].replace("_", " ").replace(":", ": ")
    return f"{data['regime']}: {step}." if data["regime"] else f"{step.capitalize()}."


def _production(data: Data) -> str:
    text = f"{data['regime']} produced {listed(data['made'])}."
    if data["waiting"]:
        text += f" Still to be delivered: {listed(data['waiting'])}."
    return text + _raided(data)


def _supply(data: Data) -> str:
    text = f"{data['regime']} used {data['used']} supply." + _raided(data)
    short = ", ".join(f"{unit} ({percent}%)" for unit, percent in data["short"].items())
    return text + (f" Short of it: {short}." if short else "")


def _raided(data: Data) -> str:
    return f" The enemy destroyed {data['raided']} supply on the way." if data["raided"] else ""


def _recovery(data: Data) -> str:
    changes = ", ".join(f"{unit} {change:+}" for unit, change in data["units"].items())
    return f"{data['quality'].capitalize()}: {changes}."


def _by_unit(units: Mapping[str, Mapping[str, int]]) -> str:
    return "; ".join(f"{unit}: {listed(troops)}" for unit, troops in units.items())


def _moved(data: Data) -> str:
    path = data["path"]
    if "unit" in data:
        return f"{data['unit']} moved from {path[0]} to {path[-1]}, with {data['ap']} AP left."
    return f"A unit of {data['regime']} was seen on the move at {', '.join(path)}."


def _ground(data: Data) -> str:
    hexes = data["hexes"]
    more = f" and {len(hexes) - 8} more" if len(hexes) > 8 else ""
    how = {"neutral": " from no one", "zoc": " by its zone of control"}.get(data["cause"], "")
    return f"{data['regime']} took {', '.join(hexes[:8])}{more}{how}."


def _attacked(data: Data) -> str:
    result = "cleared it" if data["won"] else "was held off"
    return f"{data['regime']} attacked {data['at']} and {result}." + _toll(data)


def _defended(data: Data) -> str:
    result = "held" if data["won"] else "gave way"
    return f"{data['attacker']} attacked {data['at']}, and {data['regime']} {result}." + _toll(data)


def _toll(data: Data) -> str:
    if "lost" not in data:
        return ""
    rounds = count_of(data["rounds"], "round")
    return f" In {rounds} the enemy lost {data['killed']}. Own losses: {_by_unit(data['lost'])}."


def _unit_lost(data: Data) -> str:
    fate = "surrendered" if data["cause"] == "surrounded" else f"was {data['cause']}"
    rest = f", with {listed(data['troops'])}" if data["troops"] else ""
    return f"{data['unit']} {fate} at {data['at']}{rest}."


def _bolstered(data: Data) -> str:
    qualities = ("supply", "readiness", "morale", "experience", "entrenchment")
    changes = {**data["troops"], **{name: data[name] for name in qualities if data[name]}}
    return f"{data['unit']}: {', '.join(f'{name} {n:+}' for name, n in changes.items())}."


def _production_set(data: Data) -> str:
    shares = ", ".join(f"{share}% {product}" for product, share in data["shares"].items())
    return f"{data['location']} now makes {shares}, for {data['hq'] or 'the nearest HQ'}."


def _relation(data: Data) -> str:
    stance = "allies" if data["stance"] == "alliance" else f"at {data['stance']}"
    return f"{data['regime']} and {data['other']} are now {stance}."


def _verdict(data: Data) -> str:
    result = f"Victory for {' and '.join(data['winners'])}" if data["winners"] else "A draw"
    return f"{result} ({data['reason']})."


_SENTENCES: dict[str, str | Callable[[Data], str]] = {
    "loop": _loop,
    "production": _production,
    "reinforced": lambda data: f"Reinforcements reached {_by_unit(data['units'])}.",
    "supply": _supply,
    "recovery": _recovery,
    "repaired": "Repairs at {location} leave {damage}% damage.",
    "models": lambda data: f"{data['regime']} can build {', '.join(data['models'].values())}.",
    "moved": _moved,
    "halted": "{unit} halted before {before}, which was not as the map had it.",
    "ground": _ground,
    "captured": "{regime} took {location}.",
    "stores_lost": lambda data: f"Lost with {data['location']}: {listed(data['lost'])}.",
    "attacked": _attacked,
    "defended": _defended,
    "retreated": "{unit} fell back to {to}.",
    "unit_lost": _unit_lost,
    "production_set": _production_set,
    "transferred": "{count} {troops} went from {from} to {to}.",
    "hq_changed": lambda data: f"{data['unit']} is now under {data['hq'] or 'no HQ'}.",
    "order_failed": lambda data: f"Order {data['index'] + 1} was left out: {data['reason']}.",
    "card": "{regime} played {card}.",
    "message": "{text}",
    "points": "Political points: {change:+}, which makes {points}.",
    "raised": lambda data: f"{data['unit']} formed at {data['at']}: {listed(data['troops'])}.",
    "no_room": "There was no room to raise {unit}.",
    "bolstered": _bolstered,
    "strike": "{regime} struck at {at}.",
    "struck": lambda data: (
        f"{data['unit']} was hit at {data['at']}, losing {listed(data['lost'])}."
    ),
    "damaged": "{location} was hit, and is {damage}% damaged.",
    "scouted": "{regime} scouted around {at}.",
    "relation": _relation,
    "sleep": "{regime} has gone to sleep.",
    "wake": "{regime} has woken.",
    "defeated": "{regime} is defeated.",
    "taken_over": "The computer takes over {regime}, which can no longer win.",
    "campaign": "{regime} chose the next scenario: {scenario}.",
    "verdict": _verdict,
}

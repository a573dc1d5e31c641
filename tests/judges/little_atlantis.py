#!/usr/bin/python3 -IS
"""Behaves as Atlantis does towards its host, in a world where units can only be renamed."""

import json
import re
import shlex
import sys
from pathlib import Path


def new():
    assert len(sys.stdin.read().split()) == 3
    if not Path("failed-once").exists():
        Path("failed-once").touch()
        sys.exit(1)
    npc = {"Name": "Creatures", "Email": "NoAddress", "Password": "none", "LastOrders": "0"}
    save({"turn": 0, "status": "New", "factions": {"1": npc, "2": npc}, "units": {}})


def run():
    world = json.loads(Path("game.in").read_text())
    world["turn"] += 1
    world["status"] = "Running"
    factions = world["factions"]
    for block in Path("players.in").read_text().split("Faction: ")[1:]:
        number, *lines = block.splitlines()
        fields = dict(line.split(": ", 1) for line in lines)
        fields["Password"] = shlex.split(fields["Password"])[0]
        if number == "new":
            found(world, fields)
        elif number in factions:
            factions[number] |= fields
    notes, fates = {}, {}
    for path in sorted(Path().glob("orders.*")):
        obey(world, path.read_text(), notes, fates)
    for number, faction in factions.items():
        if int(number) > 2 and world["turn"] - int(faction["LastOrders"]) >= 10:
            fates[number] = "quit by gm"
        own = [unit for unit in world["units"] if unit == unit_of(number) or number == "1"]
        lines = [*(f"* {world['units'][unit]} ({unit})" for unit in own), *notes.get(number, [])]
        Path(f"report.{number}").write_text("\n".join(lines))
        fate = {"quit": fates[number]} if number in fates else {}
        Path(f"report.{number}.json").write_text(json.dumps({"administrative": fate}))
        Path(f"template.{number}").write_text(
            f'\nOrders Template (Long Format):\n\n#atlantis {number} "{faction["Password"]}"\n'
            f"unit {unit_of(number)}\n#end\n"
        )
    Path(f"times.{world['turn']}").write_text("Nothing happened.")
    save(world, gone=fates)


def unit_of(faction):
    return str(86 + int(faction))


def found(world, fields):
    number = str(3 + len(world["units"]))
    world["factions"][number] = fields | {"LastOrders": str(world["turn"])}
    world["units"][unit_of(number)] = "Unit"


def obey(world, text, notes, fates):
    faction = unit = None
    for line in text.splitlines():
        words = shlex.split(line.partition(";")[0].lstrip(" @"))
        match [word.lower() for word in words[:1]] + words[1:]:
            case ["#atlantis", number, password]:
                faction = number if world["factions"][number]["Password"] == password else None
                unit = None
            case ["unit", number] if faction:
                unit = number if number == unit_of(faction) else None
                notes.setdefault(faction, []).extend([f"{number} is not your unit."] * (not unit))
            case ["name", "unit", name] if unit:
                world["units"][unit] = name
            case ["password" | "address" as order, value] if unit:
                world["factions"][faction]["Email" if order == "address" else "Password"] = value
            case ["restart", _] if unit:
                fates[faction] = "quit and restart"
                found(world, world["factions"][faction])
            case ["win"] if unit:
                fates |= dict.fromkeys(world["factions"], "game over") | {faction: "won game"}
                world["status"] = "Finished"


def save(world, gone=()):
    lines = ["AtlantisPlayerStatus", "Version: 328197", f"TurnNumber: {world['turn']}"]
    lines += [f"GameStatus: {world['status']}", ""]
    for number, fields in world["factions"].items():
        lines += [f"Faction: {number}", *(f"{key}: {value}" for key, value in fields.items())]
    Path("players.out").write_text("\n".join([*lines, ""]))
    world["factions"] = {n: one for n, one in world["factions"].items() if n not in gone}
    Path("game.out").write_text(json.dumps(world))


def check(source, target):
    error = r"\n\n*** Error: \1 is not a valid order. ***\n\1"
    marked, count = re.subn(r"(?m)^(frobnicate)", error, Path(source).read_text())
    Path(target).write_text(
        f"{marked}\n{f'{count} error found!' if count else 'No errors found.'}\n"
    )


if __name__ == "__main__":
    print("Atlantis Engine Version: 5.2.5")
    {"new": new, "run": run, "check": check}[sys.argv[1]](*sys.argv[2:])

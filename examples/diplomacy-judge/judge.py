"""Diplomacy as a Turnpost judge: `judge.py new`, `check` or `turn`. See README.md."""

import json
import random
import re
import sys
import unicodedata
from pathlib import Path
from typing import Any

import resvg_py
from diplomacy import Game

REFUSED = 65
BOARD, POWERS = Path("state/board.json"), Path("state/powers.json")
MAP_WIDTH = 1400
MAX_LINES = 100

DEFINITION = """\
title = "Diplomacy"
command = {command}
seats = [7, 7]
orders = "text"
timeout = "PT1M"
read_only = {read_only}
check_reads_state = true  # the board is no secret

[settings]
random_powers = false  # otherwise the seats are Austria to Turkey, in the alphabet's order
last_year = 0  # after it, those with the most centres win; 0 plays on until one has 18
"""

HOW_TO_ORDER = {
    "M": "A PAR - BUR, A PAR H, A MAR S A PAR - BUR, F ENG C A LON - BRE. A unit with none holds.",
    "R": "A BUR R PIC to retreat, A BUR D to disband. A unit with none disbands.",
    "A": "A PAR B to build, WAIVE not to, A PAR D to disband.",
}


def new(game: dict[str, Any]) -> None:
    board = Game()
    powers = sorted(board.powers)
    if game["settings"].get("random_powers"):
        random.Random(game["seed"]).shuffle(powers)
    POWERS.write_text(json.dumps(powers))
    publish(game, board, powers, [])


def check(game: dict[str, Any]) -> None:
    board, powers = load()
    (sent,) = Path("orders").glob("*/orders.txt")
    power = powers[int(sent.parent.name)]
    if faults := give_orders(board, power, sent):
        print(*faults, sep="\n")
        sys.exit(REFUSED)
    orders = board.get_orders(power)
    print(f"{power.title()}, {board.phase.title()}:", *orders or ["No orders."], sep="\n")
    idle = [unit for unit in board.get_units(power) if not any(o.startswith(unit) for o in orders)]
    if board.phase_type == "M" and idle:
        print(f"With no order, these will hold: {', '.join(idle)}")


def turn(game: dict[str, Any]) -> None:
    board, powers = load()
    for seat, power in enumerate(powers):
        if (sent := Path(f"orders/{seat}/orders.txt")).exists():
            give_orders(board, power, sent)
    if board.phase_type == "M":
        draw(board, "moves.png")
    news = resolve(board, powers)
    last_year = game["settings"].get("last_year")
    # A power whose player has left is in civil disorder, and nobody waits for it.
    while not board.is_game_done:
        if last_year and int(board.phase.split()[1]) > last_year:
            most = max(len(board.get_centers(power)) for power in powers)
            board.draw([power for power in powers if len(board.get_centers(power)) == most])
        elif board.phase_type == "M" or awaited(game, board, powers):
            break
        else:
            news += resolve(board, powers)
    publish(game, board, powers, news)


def load() -> tuple[Game, list[str]]:
    return Game.from_dict(json.loads(BOARD.read_text())), json.loads(POWERS.read_text())


def give_orders(board: Game, power: str, sent: Path) -> list[str]:
    """Sets those that are good. The library drops the rest silently, so each is tried alone."""
    good: list[str] = []
    faults = []
    for number, typed in enumerate(sent.read_text("utf-8-sig").splitlines(), 1):
        line = re.sub(r"[‐-―−]>?|->|→", "-", unicodedata.normalize("NFKC", typed))
        line = " ".join(line.partition("#")[0].upper().split())
        if line in ("", "PASS"):
            continue
        if len(good) + len(faults) >= MAX_LINES:
            faults.append(f"line {number}: a list has at most {MAX_LINES} orders")
            break
        try:
            good.append(understood(board, power, line, good))
        except ValueError as error:
            faults.append(f"line {number}: {typed.strip()[:80]}: {error}")
    board.clear_orders(power)
    board.set_orders(power, good)
    return faults


def understood(board: Game, power: str, line: str, earlier: list[str]) -> str:
    board.clear_orders(power)
    board.error = []
    try:
        board.set_orders(power, [line[:200]])
    except (IndexError, KeyError, TypeError):
        raise ValueError("this isn't an order") from None
    if board.error:
        raise ValueError(str(board.error[0]).capitalize().partition(":")[0])
    waives = line == "WAIVE" and board.phase_type == "A"
    orders = [line] if waives else board.get_orders(power)
    if not orders:
        raise ValueError("this isn't an order")
    if not waives and place_of(orders[0]) in map(place_of, earlier):
        raise ValueError(f"there is already an order for {place_of(orders[0])}")
    if board.phase_type == "A" and len(earlier) >= (most := abs(builds(board, power))):
        raise ValueError(f"you may adjust only {most}")
    return str(orders[0])


def place_of(order: str) -> str:
    return order.partition(" ")[2][:3]


def builds(board: Game, power: str) -> int:
    """Below zero if it must disband."""
    return int(board.get_state()["builds"][power]["count"])


def resolve(board: Game, powers: list[str]) -> list[str]:
    lines = [f"Results of {board.phase.title()}", ""]
    holds = board.phase_type == "M"
    past = board.process()
    for power in sorted(powers):
        given = {" ".join(order.split()[:2]): order for order in past.orders.get(power) or []}
        if holds:
            given = {unit: f"{unit} H" for unit in past.state["units"][power]} | given
        for unit, order in given.items():
            results = ", ".join(filter(None, map(str, past.results.get(unit, []))))
            lines.append(f"{power.title()}: {order}" + f" ({results})" * bool(results))
        if not holds:
            for unit in past.state["units"][power]:
                unit = unit.lstrip("*")
                if unit not in given and unit not in board.get_units(power):
                    lines.append(f"{power.title()}: {unit} D (no order)")
    return [*lines, ""]


def awaited(game: dict[str, Any], board: Game, powers: list[str]) -> list[int]:
    return [
        seat
        for seat, power in enumerate(powers)
        if board.get_orderable_locations(power) and not game["seats"][seat]["out"]
    ]


def publish(game: dict[str, Any], board: Game, powers: list[str], news: list[str]) -> None:
    saved = board.to_dict()
    # Turnpost keeps the history.
    saved |= {key: {} for key in saved if key.endswith("_history")}
    BOARD.write_text(json.dumps(saved))
    draw(board, "map.png")
    position = [
        f"{power.title()} ({game['seats'][seat]['name']})\n"
        f"  Units: {', '.join(board.get_power(power).units) or 'none'}\n"
        f"  Centres ({len(board.get_centers(power))}): {', '.join(board.get_centers(power))}"
        for seat, power in enumerate(powers)
    ]
    for seat, power in enumerate(powers):
        lines = [f"You are {power.title()}.", *task(board, power), "", *news, *position, ""]
        Path(f"reports/{seat}/report.txt").write_text("\n".join(lines), "utf-8")
    if board.is_game_done:
        result: dict[str, Any] = {"winners": [powers.index(one) for one in board.outcome[1:]]}
    else:
        result = {
            "phase": board.phase.title(),
            "waiting_for": awaited(game, board, powers),
            "out": [n for n, one in enumerate(powers) if board.get_power(one).is_eliminated()],
        }
    Path("result.json").write_text(json.dumps(result))


def task(board: Game, power: str) -> list[str]:
    if board.is_game_done:
        return [f"The game is over. It is won by {', '.join(board.outcome[1:]).title()}."]
    places = board.get_orderable_locations(power)
    if not places:
        return [f"{board.phase.title()}: you have nothing to order."]
    if board.phase_type == "R":
        retreats = board.get_power(power).retreats.items()
        duty = "; ".join(f"{unit} may retreat to {', '.join(to)}" for unit, to in retreats)
    elif board.phase_type == "A":
        count = builds(board, power)
        duty = f"build {count}, in {', '.join(places)}" if count > 0 else f"disband {-count}"
    else:
        duty = f"order {', '.join(board.get_units(power))}"
    how = HOW_TO_ORDER[board.phase_type]
    return [f"{board.phase.title()}: {duty}.", f"Write one order on each line: {how}"]


def draw(board: Game, name: str) -> None:
    """As a PNG, since mail programs don't show SVG."""
    font = "DejaVu Sans"
    picture = resvg_py.svg_to_bytes(
        svg_string=board.render(incl_abbrev=True),
        width=MAP_WIDTH,
        dpi=96,
        font_family=font,
        serif_family=font,
        sans_serif_family=font,
    )
    Path("reports/all", name).write_bytes(picture)


def define() -> None:
    """Prints `diplomacy.toml` for this copy of the judge, and the Python that runs it."""
    script = str(Path(__file__).resolve())
    command = [sys.executable, "-I", script]
    read_only = [script, sys.prefix, sys.base_prefix]
    print(DEFINITION.format(command=json.dumps(command), read_only=json.dumps(read_only)), end="")


if __name__ == "__main__":
    if sys.argv[1:] == ["define"]:
        define()
    else:
        verb = {"new": new, "check": check, "turn": turn}[sys.argv[1]]
        verb(json.loads(Path("game.json").read_text("utf-8")))

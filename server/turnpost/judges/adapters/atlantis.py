"""Atlantis as a judge: `atlantis.py PROGRAM VERB`. It is made for 5.2.5 with the NewOrigins rules.

This runs inside the sandbox, so it uses only the standard library.
"""

import json
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ATTEMPTS = 10
"""Making a world fails now and then."""
REFUSED = 65

STATE = Path("state")
_FIRST_WORDS = re.compile(r'\s*@?\s*(?:"([^"]*)"?|([^\s;]*))\s*(?:"([^"]*))?')


@dataclass
class Players:
    """A players file: its heading, and each faction's lines by its number."""

    heading: dict[str, str]
    factions: dict[int, dict[str, str]]

    @classmethod
    def read(cls, path: Path) -> "Players":
        players = cls({}, {})
        fields = players.heading
        for line in path.read_text("utf-8").split("\n")[1:]:
            key, _, value = (part.strip() for part in line.partition(":"))
            if key == "Faction":
                fields = players.factions[int(value)] = {}
            elif key:
                fields[key] = value
        return players

    def __str__(self) -> str:
        lines = ["AtlantisPlayerStatus", *_lines(self.heading), ""]
        for number, fields in self.factions.items():
            lines += [f"Faction: {number}", *_lines(fields)]
        return "\n".join([*lines, ""])


def _lines(fields: dict[str, str]) -> Iterator[str]:
    for key, value in fields.items():
        # Atlantis writes a password whole, but reads back only its first word.
        needs_quotes = key == "Password" and re.search(r"[\s;]", value)
        yield f"{key}: {_quoted(value) if needs_quotes else value}"


def _quoted(password: str) -> str:
    """One that holds a quote was given without any around it."""
    return password if '"' in password else f'"{password}"'


def own_orders(text: str, faction: int, password: str) -> tuple[str, list[str]]:
    """An orders file that commands this faction alone, and notes on what was left out."""
    kept, notes, ended = [], [], False
    for typed in text.splitlines():
        # Atlantis would end a word at a NUL, and take a no-break space for a letter.
        line = "".join(c if c.isprintable() else " " * c.isspace() for c in typed)
        order, quoted = _first_words(line)
        if order in {"#atlantis", "#end"}:
            ended = order == "#end"
        elif line.startswith("Orders Template ("):
            continue
        elif ended:
            notes += ["What stands below #end is left out."] * bool(order)
        elif order == "address":
            notes.append("ADDRESS is left out: change your address in Turnpost.")
        elif order == "password" and quoted is not None and not quoted.strip():
            # Atlantis would save it as an empty line, and never read that game again.
            notes.append("PASSWORD is left out: a password can't be blank.")
        else:
            kept.append(line)
    return "\n".join([f"#atlantis {faction} {_quoted(password)}", *kept, "#end", ""]), notes


def _first_words(line: str) -> tuple[str, str | None]:
    """The order, in lower case, and the next word if it is in quotes."""
    words = _FIRST_WORDS.match(line)
    assert words
    return (words[1] or words[2] or "").lower(), words[3]


def new(program: str, game: dict[str, Any], work: Path) -> None:
    answers = _answers(game["settings"])
    for _ in range(ATTEMPTS):
        made = subprocess.run([program, "new"], cwd=work, input=answers.encode(), check=False)
        if made.returncode == 0 and (work / "players.out").exists():
            break
    else:
        sys.exit(f"Atlantis failed {ATTEMPTS} times to make a world of this size.")
    before = Players.read(work / "players.out")
    joining = "".join(
        f"Faction: new\nName: {_faction_name(seat['name'], number)}\n"
        f"Email: seat{number}@turnpost.invalid\nPassword: {secrets.token_hex(6)}\n"
        for number, seat in enumerate(game["seats"])
    )
    (work / "game.out").rename(work / "game.in")
    (work / "players.out").unlink()
    after = _run(program, work, f"{before}{joining}")
    factions = sorted(after.factions.keys() - before.factions.keys())
    if len(factions) != len(game["seats"]):
        sys.exit(f"Atlantis made {len(factions)} factions for {len(game['seats'])} seats.")
    _hand_back(work, after, factions, {})


def turn(program: str, game: dict[str, Any], work: Path) -> None:
    before = Players.read(STATE / "players.out")
    factions: list[int] = json.loads((STATE / "factions.json").read_text())
    for seat, faction in enumerate(factions):
        sent = Path(f"orders/{seat}/orders.txt")
        if faction in before.factions and sent.exists():
            fields = before.factions[faction]
            orders, _ = own_orders(_text(sent), faction, fields["Password"])
            (work / f"orders.{faction}").write_text(orders, "utf-8")
            # NewOrigins leaves this to its host, and removes a faction after ten silent turns.
            fields["LastOrders"] = str(int(before.heading["TurnNumber"]) + 1)
    shutil.copyfile(STATE / "game.out", work / "game.in")
    after = _run(program, work, str(before))
    # A RESTART order makes a new faction with the old one's address, which no order can change.
    born = {after.factions[n]["Email"]: n for n in after.factions.keys() - before.factions.keys()}
    heirs = {n: born[old["Email"]] for n, old in before.factions.items() if old["Email"] in born}
    _hand_back(work, after, factions, heirs)


def check(program: str, game: dict[str, Any], work: Path) -> None:
    """No error is refused: Atlantis plays the rest of a list, and a slip shouldn't cost a turn."""
    (sent,) = Path("orders").glob("*/orders.txt")
    orders, notes = own_orders(_text(sent), 3 + int(sent.parent.name), "unchecked")
    verbs = {_first_words(line)[0] for line in orders.splitlines()} - {"", "#atlantis", "#end"}
    if (verbs or notes) and "unit" not in verbs:
        # Otherwise a "Thanks!" in answer to the receipt would replace a turn's orders.
        print(*dict.fromkeys(notes), "No line starts with UNIT, so these are no orders.", sep="\n")
        print("To give none, send only #end.")
        sys.exit(REFUSED)
    (work / "orders").write_text(orders, "utf-8")
    _call([program, "check", "orders", "checked"], work)
    *lines, count = filter(None, map(str.strip, _text(work / "checked").splitlines()))
    unit, errors = "", []
    for line in lines:
        if found := re.fullmatch(r"\*\*\* (?:Error: )?(.*) \*\*\*", line):
            errors.append(found[1])
            continue
        notes += [f"{unit}{line}\n    {error}" for error in errors]
        errors = []
        if re.match(r"(?i)unit\s", line):
            unit = f"{line.partition(';')[0].strip()}: "
    print(*dict.fromkeys([*notes, *errors]), count, sep="\n")
    if not count.startswith("No errors"):
        print("Atlantis will play the rest. To mend these, send all of your orders again.")


def _answers(settings: dict[str, Any]) -> str:
    """Given one that it doesn't like, Atlantis would ask again for ever."""
    generator = settings.get("generator", 1)
    sides = [settings.get(side, 24) for side in ("width", "height")]
    if generator not in (1, 2, 3) or any(side < 24 or side % 8 for side in sides):
        sys.exit("The generator is 1, 2 or 3. Width and height are multiples of 8, from 24.")
    return "".join(f"{answer}\n" for answer in (generator, *sides))


def _faction_name(name: str, seat: int) -> str:
    letters = re.sub(r"[^A-Za-z0-9 .'-]", "", unicodedata.normalize("NFKD", name))
    return letters.strip() or f"Seat {seat + 1}"


def _run(program: str, work: Path, players: str) -> Players:
    (work / "players.in").write_text(players, "utf-8")
    _call([program, "run"], work)
    return Players.read(work / "players.out")


def _call(command: list[str], work: Path) -> None:
    if code := subprocess.run(command, cwd=work, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Atlantis ended with status {code}.")


def _hand_back(work: Path, players: Players, factions: list[int], heirs: dict[int, int]) -> None:
    """Files go by a seat's own number alone, since `report.1` shows the whole world."""
    now = [heirs.get(faction, faction) for faction in factions]
    for seat, numbers in enumerate(zip(factions, now, strict=True)):
        for pattern in ("report.{}", "report.{}.json", "template.{}"):
            for name in {pattern.format(number) for number in numbers}:
                if (work / name).exists():
                    shutil.copyfile(work / name, f"reports/{seat}/{name}")
    if articles := [_text(path) for path in sorted(work.glob("times.*"))]:
        Path("reports/all/times.txt").write_text("\n".join(articles), "utf-8")
    for name in ("game.out", "players.out"):
        shutil.move(work / name, STATE / name)
    (STATE / "factions.json").write_text(json.dumps(now))
    Path("result.json").write_text(json.dumps(_result(work, players, now)))


def _result(work: Path, players: Players, factions: list[int]) -> dict[str, Any]:
    fates = [_fate(work, players, faction) for faction in factions]
    if players.heading["GameStatus"] == "Finished" or all(fates):
        return {"winners": [seat for seat, fate in enumerate(fates) if fate == "won game"]}
    return {"out": [seat for seat, fate in enumerate(fates) if fate]}


def _fate(work: Path, players: Players, faction: int) -> str | None:
    """A faction that has just gone is still in the players file. Only its last report tells."""
    report = work / f"report.{faction}.json"
    if faction not in players.factions:
        return "gone"
    if not report.exists():
        return None
    fate: str | None = json.loads(_text(report)).get("administrative", {}).get("quit")
    return fate


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


if __name__ == "__main__":
    _program, _verb = sys.argv[1:]
    with tempfile.TemporaryDirectory() as _work:
        _act = {"new": new, "turn": turn, "check": check}[_verb]
        _act(_program, json.loads(_text(Path("game.json"))), Path(_work))

"""A bracket and a cross table, laid out for their templates."""

from collections import defaultdict
from dataclasses import dataclass

from turnpost.club import formats
from turnpost.club.knockout import Tie
from turnpost.club.matches import Match, by_player
from turnpost.service.competitions.showing import Snapshot

_LAST_ROUNDS = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


@dataclass(frozen=True)
class Round:
    title: str
    ties: list[Tie]


@dataclass(frozen=True)
class CrossTable:
    columns: list[int]
    """Opponents' places in a round robin, and rounds in a Swiss."""
    rows: dict[str, dict[int, Match]]
    """By player, and then by column."""
    places: dict[str, int]


def bracket(snapshot: Snapshot) -> list[tuple[str, list[Round]]]:
    """Each side's title and rounds."""
    sides: dict[str, dict[int, list[Tie]]] = defaultdict(lambda: defaultdict(list))
    for tie in formats.bracket(snapshot.shown.format, snapshot.history).ties:
        sides[tie.side][tie.round].append(tie)
    if "final" not in sides:
        rounds = sides["winners"].items()
        return [("Bracket", [Round(_LAST_ROUNDS.get(len(t), f"Round {n}"), t) for n, t in rounds])]
    finals = zip(("Final", "Second final"), sides.pop("final").values(), strict=False)
    brackets = [
        (
            f"{side.title()}' bracket",
            [Round(f"Round {number}", ties) for number, ties in enumerate(rounds.values(), 1)],
        )
        for side, rounds in sides.items()
    ]
    return [*brackets, ("Finals", [Round(*final) for final in finals])]


def cross_table(snapshot: Snapshot) -> CrossTable | None:
    shown, matches = snapshot.shown, by_player(snapshot.history.matches)
    if shown.format not in {"round_robin", "swiss"} or not shown.round:
        return None
    places, by_round = {row.player: row.place for row in shown.standings}, shown.format == "swiss"

    def column(player: str, match: Match) -> int:
        return match.round if by_round else places[match.opponent_of(player) or player]

    return CrossTable(
        columns=list(range(1, 1 + (shown.round if by_round else len(places)))),
        rows={one: {column(one, match): match for match in matches[one]} for one in places},
        places=places,
    )

"""The formats that end, each as a function of the competition's history."""

from dataclasses import dataclass, replace
from typing import Literal

from turnpost.club import round_robin, standings, swiss
from turnpost.club.knockout import Bracket
from turnpost.club.matches import History, Match
from turnpost.club.standings import Standing

BRACKETS = ("knockout", "double_knockout")

Format = Literal["round_robin", "swiss", "knockout", "double_knockout", "ladder"]


@dataclass(frozen=True)
class Plan:
    """What has to change for the matches to follow from the results."""

    new: list[Match]
    """Those with no outcome need a game."""
    taken_back: list[Match]
    is_over: bool


def bracket(format: str, history: History) -> Bracket:
    return Bracket(history, double=format == "double_knockout")


def plan(format: str, history: History) -> Plan:
    matches = bracket(format, history).matches if format in BRACKETS else _rounds(format, history)
    stored, wanted = set(history.matches), set(matches)
    return Plan(
        new=[match for match in matches if match not in stored],
        taken_back=[match for match in history.matches if match not in wanted],
        is_over=all(match.outcome for match in matches),
    )


def table(format: str, history: History) -> list[Standing]:
    if format in BRACKETS:
        return bracket(format, history).standings()
    return (standings.of_swiss if format == "swiss" else standings.of_round_robin)(history)


def champion(format: str, history: History) -> str | None:
    """Of a competition that is over. None if nobody was left."""
    first = table(format, history)[0]
    return first.player if first.place == 1 and history.remaining else None


def _rounds(format: str, history: History) -> list[Match]:
    """A round of nothing but walkovers is over at once, so the next follows it."""
    next_matches = swiss.next_matches if format == "swiss" else round_robin.next_matches
    while new := next_matches(history):
        history = replace(history, matches=[*history.matches, *new])
    return list(history.matches)

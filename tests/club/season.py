"""Plays a competition through the pure functions, as the service does."""

from dataclasses import replace

from turnpost.club import formats
from turnpost.club.matches import History, Outcome, forfeit


class Season:
    """Players are named by their seeds, from "1"."""

    def __init__(self, format, entrants, rounds=None):
        self.format = format
        self.history = History([str(seed) for seed in range(1, entrants + 1)], rounds=rounds)
        self.follow()

    def follow(self):
        plan = formats.plan(self.format, self.history)
        kept = [match for match in self.history.matches if match not in plan.taken_back]
        self.history = replace(self.history, matches=kept + plan.new)
        self.is_over = plan.is_over
        return plan

    @property
    def open(self):
        return [match for match in self.history.matches if match.outcome is None]

    @property
    def pairs(self):
        return ["-".join(sorted(match.players, key=int)) for match in self.open]

    @property
    def table(self):
        return formats.table(self.format, self.history)

    @property
    def champion(self):
        assert self.is_over
        return formats.champion(self.format, self.history)

    def decide(self, match, outcome):
        return self.decide_all({match.key: outcome})

    def decide_all(self, outcomes):
        matches = [
            replace(match, outcome=outcomes[match.key]) if match.key in outcomes else match
            for match in self.history.matches
        ]
        self.history = replace(self.history, matches=matches)
        return self.follow()

    def wins(self, *players):
        for player in players:
            (match,) = [one for one in self.open if player in one.players]
            self.decide(match, won_by(match, player))

    def favourites_win(self):
        while self.open:
            self.wins(min(self.open[0].players, key=int))

    def withdraw(self, *players):
        self.history = replace(self.history, withdrawn=self.history.withdrawn | set(players))
        self.decide_all({match.key: forfeit(match.players, players) for match in self.open})


def won_by(match, player):
    return Outcome.FIRST if match.players[0] == player else Outcome.SECOND

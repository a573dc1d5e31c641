"""Going out, and winning."""

from collections import Counter

from turnpost.engine import Event, GameOver
from turnpost.rules.conquest.fields import NEUTRAL
from turnpost.rules.conquest.game import Game
from turnpost.rules.conquest.state import State


def leave(game: Game, state: State, seat: int) -> None:
    state.owners = [NEUTRAL if owner == seat else owner for owner in state.owners]
    state.out = sorted({*state.out, seat})
    state.over = len(game.teams_playing(state)) < 2


def close_step(game: Game, state: State) -> list[Event]:
    """Put out the seats with no land, and go on to the next turn if there is one."""
    owners = set(state.owners)
    beaten = [seat for seat in game.playing(state) if seat not in owners]
    state.out = sorted(state.out + beaten)
    state.over = len(game.teams_playing(state)) < 2 or state.turn >= game.options.turn_limit
    if not state.over:
        state.turn += 1
    return [Event("eliminated", seat) for seat in beaten]


def result(game: Game, state: State) -> GameOver:
    """A team wins together, its fallen seats too. At the turn limit, level teams share the win."""
    teams, incomes, land = game.teams_playing(state), game.incomes(state), Counter(state.owners)
    scores = {
        game.team_of[team[0]]: (sum(incomes[s] for s in team), sum(land[s] for s in team))
        for team in teams
    }
    best = max(scores.values(), default=None)
    winners = [seat for team, score in scores.items() if score == best for seat in game.teams[team]]
    reason = {0: "no_survivors", 1: "victory"}.get(len(teams), "turn_limit")
    return GameOver(state.turn, tuple(sorted(winners)), reason, tuple(state.out))

"""The game loop: the sequence of play, as lists of named steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from turnpost.rules.regimes.game import Game
from turnpost.rules.regimes.scenario.script import Moment
from turnpost.rules.regimes.steps import logistics, records, recovery, territory, turns, victory
from turnpost.rules.regimes.steps.script import auto_events, deck_cards, run_events

Test = Callable[[Game], bool]


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[Game], bool | None]
    """Gives True to skip the rest of the regime's turn."""
    only_if: Test = lambda game: True


def step(run: Callable[[Game], None]) -> Step:
    return Step(run.__name__, run)


def events(moment: Moment) -> Step:
    return Step(f"events:{moment}", lambda game: run_events(game, moment))


def sleep_test(sleeps: Test) -> Step:
    return Step("sleep_test", sleeps)


def upkeep(run: Callable[[Game, int], None], only_if: Test = lambda game: True) -> Step:
    """Left out for an unter-regime, whose uber-regime runs it for both."""

    def for_all_in_care(game: Game) -> None:
        for regime in game.in_care():
            run(game, regime)

    def is_due(game: Game) -> bool:
        return game.uber_of(game.state.active) is None and only_if(game)

    return Step(run.__name__, for_all_in_care, is_due)


START_OF_GAME = [step(territory.original_owners)]
START_OF_GAME_FOR_EVERY_REGIME = [
    step(territory.reset_penalties),
    step(territory.initial_peek),
    step(territory.recon_zoc),
    step(territory.clear_history),
    events("start_of_game"),
]
END_OF_TURN = [
    step(territory.reset_recon_zoc),
    step(territory.clear_history),
    step(territory.reset_penalties),
    events("close_turn"),
]
NEXT_REGIME = [step(turns.turn_increase)]
NEW_ROUND = [
    step(records.resize_stats),
    step(victory.check_winner),
    events("round"),
    step(records.troop_stats),
    step(records.initial_models),
]
SET_UP_OF_TURN = [
    sleep_test(turns.is_asleep_and_no_uber),
    step(territory.reset_enemy_hex_penalties),
    step(logistics.anti_supply),
    step(turns.uber_on),
    events("early_turn"),
    upkeep(logistics.production),
    upkeep(logistics.hq_capacity),
    upkeep(logistics.auto_reinforce, only_if=lambda game: game.atlas.rules.auto_reinforce),
    upkeep(logistics.supply),
    upkeep(recovery.readiness),
    upkeep(recovery.entrench),
    upkeep(recovery.morale),
    upkeep(recovery.repair_locations),
    upkeep(recovery.experience),
    upkeep(territory.conquer_neutral, only_if=lambda game: game.atlas.rules.conquer_neutral),
    step(turns.uber_off),
    sleep_test(turns.is_asleep),
]
START_OF_TURN = [
    step(territory.recon_zoc),
    events("late_turn"),
    step(deck_cards),
    step(auto_events),
    step(records.extra_stats),
    step(territory.zoc_conquest),
]
CAMPAIGN_ROOM = [step(turns.campaign_room)]
TURN_OPENS = [
    step(victory.sound),
    events("early_open_turn"),
]
PLAYER_BEGINS = [events("late_open_turn")]
COMPUTER_BEGINS = [events("after_ai_init")]
GAME_IS_DECIDED = [step(victory.sound)]


def start_game(game: Game) -> None:
    run(game, START_OF_GAME)
    # The last of them is left active, so that the first turn increase begins a round.
    for regime in game.everyone:
        game.state.active = regime
        run(game, START_OF_GAME_FOR_EVERY_REGIME)


def next_turn(game: Game) -> None:
    """Run the loop for the next regime. The stage stays `loop` if it is passed over."""
    state = game.state
    run(game, NEXT_REGIME)
    if state.active == 0:
        run(game, NEW_ROUND)
    if run(game, SET_UP_OF_TURN) and run(game, START_OF_TURN):
        state.played_round = state.round
        if game.atlas.scenario.is_campaign_room:
            run(game, CAMPAIGN_ROOM)
        elif run(game, TURN_OPENS):
            state.stage = "begin"


def begin_turn(game: Game) -> None:
    game.state.stage = "orders"
    run(game, PLAYER_BEGINS)


def begin_computer_turn(game: Game) -> None:
    game.state.stage = "orders"
    run(game, COMPUTER_BEGINS)


def end_turn(game: Game) -> None:
    game.state.stage = "loop"
    run(game, END_OF_TURN)


def finish(game: Game) -> None:
    game.state.stage = "over"
    run(game, GAME_IS_DECIDED)


def run(game: Game, steps: Iterable[Step]) -> bool:
    """Whether the turn goes on after them. A verdict stops the loop wherever it falls."""
    state = game.state
    for one in steps:
        if state.verdict and state.stage != "over":
            return False
        if one.only_if(game):
            place = len(game.events)
            stop = one.run(game)
            # Named after it has run, so that a turn increase bears the new regime's name.
            regime = state.active if state.active >= 0 else None
            game.announce("loop", regime, {"step": one.name}, routine=True)
            game.events.insert(place, game.events.pop())
            if stop:
                return False
    return state.verdict is None

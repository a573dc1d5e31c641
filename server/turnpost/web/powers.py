"""What the controls on a game's page can do for the reader without anybody's consent."""

from dataclasses import dataclass
from datetime import datetime

from turnpost.engine.words import time_in_words
from turnpost.service.common import Caller
from turnpost.service.hosting import acts, consent, host_time
from turnpost.service.turns.attendance import LONG_SILENCE
from turnpost.store.game import Game, GameStatus


@dataclass(frozen=True)
class Powers:
    alone: list[str]
    """The acts' names."""
    time_left: str | None
    """For a host who plays, and has some."""
    pause_ends_at: datetime | None
    long_silence: str = time_in_words(LONG_SILENCE)


def of(game: Game, caller: Caller, now: datetime) -> Powers:
    least: list[acts.Act] = [
        acts.Resume() if game.status == GameStatus.PAUSED else acts.Pause(),
        acts.Extend(step=game.step, by="PT1S"),
        acts.Replace.model_construct(seat="", email=""),
    ]
    alone: list[str] = [a.act for a in least if not consent.why_not_alone(game, caller, a, now)]
    is_limited = "extend" in alone and game.seat_of(caller.player_id) and not caller.admin
    return Powers(
        alone,
        time_left=time_in_words(host_time.left(game, now), 2) if is_limited else None,
        pause_ends_at=host_time.pause_ends_at(game, now),
    )

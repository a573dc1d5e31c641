"""A seat's time bank, as it is stored. `service.games.banks` says when it runs."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

NO_TIME = timedelta(0)


@dataclass(frozen=True)
class Run:
    """The game is waiting for the seat."""

    started_at: datetime
    remind_at: datetime
    stood_still: timedelta = NO_TIME
    """For pauses and outages."""

    def length(self, now: datetime) -> timedelta:
        return max(NO_TIME, now - self.started_at - self.stood_still)


@dataclass(frozen=True)
class Bank:
    time: timedelta
    """What it held as the open span began."""
    earned: timedelta = NO_TIME
    """How much of that is its last increment."""
    extension: timedelta = NO_TIME
    """It puts off this span's deadline, and is never added to `time`."""
    used: timedelta | None = None
    """In this span's runs that have ended. None if there has been none."""
    run: Run | None = None

    @property
    def allowed(self) -> timedelta:
        """The most that the open run, or else the next, may last."""
        return self.time + self.extension - (self.used or NO_TIME)

    @property
    def runs_out_at(self) -> datetime | None:
        return self.run.started_at + self.run.stood_still + self.allowed if self.run else None

    def moved(self, by: timedelta) -> "Bank":
        if (run := self.run) is None:
            return self
        return replace(self, run=Run(run.started_at, run.remind_at + by, run.stood_still + by))

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from turnpost.service.common.clock import Clock, QuietHours, Schedule, after_vacations

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
WEEK = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]

# Both changes of 2030 in each zone. Lord Howe's are of half an hour, and Santiago's at midnight.
CHANGES = {
    "Europe/Berlin": ["03-31", "10-27"],
    "America/New_York": ["03-10", "11-03"],
    "Australia/Lord_Howe": ["04-07", "10-06"],
    "America/Santiago": ["04-07", "09-08"],
}


def utc(text):
    return datetime.fromisoformat(f"2030-{text}").replace(tzinfo=UTC)


def time_of_day(minutes):
    return "{:02}:{:02}".format(*divmod(minutes % 1440, 60))


@st.composite
def near_a_change(draw):
    zone = draw(st.sampled_from(sorted(CHANGES)))
    day = utc(draw(st.sampled_from(CHANGES[zone])))
    return zone, day + timedelta(minutes=draw(st.integers(-2 * 1440, 2 * 1440)))


minutes = st.integers(0, 1439)


@settings(max_examples=300)
@given(near_a_change(), minutes, st.sets(st.sampled_from(WEEK), min_size=1))
def test_a_schedule_gives_the_next_of_its_local_times(place, at, days):
    zone, moment = place
    plan = Schedule(at=time_of_day(at), time_zone=zone, days=sorted(days))
    due = plan.first_from(moment)
    assert moment <= due <= moment + 7 * DAY + HOUR
    assert plan.first_from(due) == plan.first_from(moment + (due - moment) / 2) == due
    local = due.astimezone(ZoneInfo(zone))
    jump = local.utcoffset() - (due - 2 * HOUR).astimezone(ZoneInfo(zone)).utcoffset()
    readings = {f"{one:%a %H:%M}".lower() for one in (local, local - jump)}
    assert readings & {f"{day} {plan.at}" for day in days}


@settings(max_examples=300)
@given(near_a_change(), minutes)
def test_a_daily_schedule_falls_due_exactly_once_a_day(place, at):
    zone, moment = place
    plan = Schedule(at=time_of_day(at), time_zone=zone)
    first = plan.first_from(moment)
    assert 23 * HOUR <= plan.after(first) - first <= 25 * HOUR


@pytest.mark.parametrize(
    ("at", "start", "due"),
    [
        ("20:00", "03-30T19:00", "03-31T18:00"),
        ("20:00", "10-26T18:00", "10-27T19:00"),
        ("02:30", "03-30T12:00", "03-31T01:30"),  # skipped, so an hour on
        ("02:30", "10-26T12:00", "10-27T00:30"),  # repeated, so the first time
        ("20:00", "06-01T12:01", "06-02T18:00"),  # less than six hours' notice
    ],
)
def test_deadlines_in_berlin(at, start, due):
    clock = Clock(schedule={"at": at, "time_zone": "Europe/Berlin"})
    assert clock.deadline(utc(start)) == utc(due)


@settings(max_examples=300)
@given(near_a_change(), minutes, st.integers(1, 600))
def test_quiet_hours_put_off_only_a_deadline_in_the_night_and_by_at_most_ten_hours(
    place, start, length
):
    zone, deadline = place
    quiet = QuietHours(start=time_of_day(start), end=time_of_day(start + length))
    moved = quiet.put_off(deadline, zone) - deadline
    assert timedelta(0) <= moved <= 10 * HOUR
    local = deadline.astimezone(ZoneInfo(zone))
    into_the_night = (local.hour * 60 + local.minute - start) % 1440
    # Within an hour of either end, a change of the clocks may decide.
    if 60 <= into_the_night < length - 60:
        assert abs(moved - timedelta(minutes=length)) <= HOUR
    if length + 60 <= into_the_night < 1440 - 60:
        assert not moved


@pytest.mark.parametrize(("day", "hours"), [("03-31", 7), ("06-01", 8), ("10-27", 9)])
def test_a_night_is_given_back_at_its_real_length(day, hours):
    deadline, quiet = utc(f"{day}T02:00"), QuietHours(start="23:00", end="07:00")
    assert quiet.put_off(deadline, "Europe/Berlin") == deadline + hours * HOUR


@given(st.integers(1, 100), st.lists(st.integers(-100, 300), unique=True, max_size=8))
def test_a_vacation_leaves_a_seat_exactly_its_limit_at_home(limit, marks):
    start, marks = utc("05-01"), sorted(marks)
    away = list(zip(marks[::2], marks[1::2], strict=False))
    trips = [(start + a * HOUR, start + b * HOUR) for a, b in away]
    hours = (after_vacations(start, start + limit * HOUR, trips) - start) // HOUR
    at_home = [hour for hour in range(hours) if not any(a <= hour < b for a, b in away)]
    assert (len(at_home), at_home[-1]) == (limit, hours - 1)


@pytest.mark.parametrize(
    "clock",
    [
        *({"limit": bad} for bad in ["PT0S", "PT0.5S", "-P1D", "3 days", "P", "P367D", 60]),
        {"limit": "P" + "9" * 30 + "D"},
        {},
        {"limit": "P1D", "schedule": {"at": "20:00", "time_zone": "UTC"}},
        {"limit": "P1D", "misses": 2},
        {"limit": "P1D", "on_timeout": "kick"},
        {"schedule": {"at": "24:00", "time_zone": "UTC"}},
        {"schedule": {"at": "20:00", "time_zone": "Europe"}},
    ],
)
def test_a_clock_that_makes_no_sense_is_refused(clock):
    with pytest.raises(ValidationError):
        Clock.model_validate(clock)


@pytest.mark.parametrize("end", ["22:00", "08:01"])
def test_quiet_hours_last_at_most_ten_hours(end):
    with pytest.raises(ValidationError, match="10 hours"):
        QuietHours(start="22:00", end=end)

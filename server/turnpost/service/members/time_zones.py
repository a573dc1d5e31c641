"""Time zones as people write them: `berlin`, `CET`, `UTC+2` or `Eastern Time`."""

import re
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field

from turnpost.engine import fold

# A short name means the region, with its summer time. Those such as CST and IST, which fit
# several regions, are left out on purpose.
_REGIONS = {
    "UTC": "utc gmt z coordinateduniversal greenwichmean",
    "Europe/London": "uk bst british",
    "Europe/Lisbon": "wet west westerneuropean",
    "Europe/Berlin": "cet cest mez mesz centraleuropean",
    "Europe/Athens": "eet eest easterneuropean",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Asia/Tokyo": "jst japan",
    "Asia/Kolkata": "india",
    "Australia/Sydney": "aet aedt",
    "Australia/Perth": "awst",
    "Pacific/Auckland": "nzst nzdt newzealand",
}
_OFFSET = re.compile(r"\(?(?:utc|gmt)?([+-]?)(\d\d?)(?:[:.]?00?)?\)?")
_REMARK = re.compile(r"\([^()]*\)")
_SEASON = re.compile(r"(standard|daylight|summer)?time$")


def read(text: str) -> str:
    """The name that the tz database has for it."""
    typed = fold(text)
    if offset := _OFFSET.fullmatch(typed):
        # The tz database counts these the other way round.
        sign, hours = "+" if offset[1] == "-" else "-", int(offset[2])
        typed = f"etc/gmt{sign}{hours}" if hours else "utc"
    # Lists to choose from have entries such as "(UTC+01:00) Amsterdam, Berlin".
    for place in _REMARK.sub("", typed).split(","):
        if zone := _names().get(_SEASON.sub("", place)):
            return zone
    raise ValueError("isn't a time zone, or could be several; write it like Europe/Berlin")


WrittenZone = Annotated[
    str, Field(max_length=100, examples=["Europe/Berlin"]), AfterValidator(read)
]


@cache
def _names() -> dict[str, str]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone)
    # Where the database has a city twice, both are the same zone.
    cities = {
        fold(zone.rpartition("/")[2]): zone
        for zone in zones
        if re.match("Africa|America|Asia|Atlantic|Europe|Indian|Pacific", zone)
        or re.match("Australia/(?!North|South|West|Victoria)", zone)
    }
    regions = {name: zone for zone, names in _REGIONS.items() for name in names.split()}
    return cities | {fold(zone): zone for zone in zones} | regions

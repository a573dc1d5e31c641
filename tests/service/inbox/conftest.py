import pytest

from tests.harness.club import FACE_OFF, open_club
from tests.harness.post import ADDRESS, turn_mails
from turnpost.service.outbox.letters import turn

_paint, _painted = turn.paint, {}


@pytest.fixture(autouse=True)
def _paint_each_map_once(monkeypatch):
    """Most of these tests open on the same position, and painting it is their slowest part."""

    def paint(drawing):
        if (key := repr(drawing)) not in _painted:
            _painted[key] = _paint(drawing)
        return _painted[key]

    monkeypatch.setattr(turn, "paint", paint)


@pytest.fixture
async def club(request, tmp_path, database_url):
    """A club that takes orders by mail."""
    marker = request.node.get_closest_marker("settings")
    settings = {"reply_address": ADDRESS, **(marker.kwargs if marker else {})}
    async with open_club(tmp_path, database_url, **settings) as opened:
        yield opened


@pytest.fixture
async def game(club, ann, bob):
    return await club.game(options=FACE_OFF, clock={"limit": "PT1H", "on_timeout": "skip"})


@pytest.fixture
async def mails(club, game):
    """The mails of that game's first turn, by name."""
    return await turn_mails(club)

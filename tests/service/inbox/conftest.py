import pytest

from tests.harness.club import FACE_OFF, open_club
from tests.harness.post import ADDRESS, turn_mails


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

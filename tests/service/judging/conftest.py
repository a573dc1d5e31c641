import pytest

from tests.harness import judges
from tests.harness.club import open_club
from tests.harness.post import ADDRESS


@pytest.fixture
async def club(request, tmp_path, database_url):
    """A club that has the judge `tally`, and takes orders by mail."""
    marker = request.node.get_closest_marker("settings")
    settings = {"reply_address": ADDRESS, "admin_email": "admin@club.test"}
    judges.install(tmp_path)
    async with open_club(
        tmp_path, database_url, **settings, **(marker.kwargs if marker else {})
    ) as opened:
        yield opened


@pytest.fixture
async def game(club, ann, bob):
    return await club.game(**judges.TALLIED, clock={"limit": "PT1H", "on_timeout": "skip"})

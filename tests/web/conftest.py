import pytest

from tests.web.browser import chromium, site, visit  # noqa: F401
from tests.web.surfer import Surfer


@pytest.fixture
def surfer(club):
    return Surfer(club)


@pytest.fixture
async def admin(club):
    surfer = Surfer(club)
    await surfer.sign_in_as_admin()
    return surfer

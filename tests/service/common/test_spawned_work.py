"""Work that goes on after its request has stopped waiting."""

import gc

import pytest
from structlog.testing import capture_logs

from tests.harness.post import on_one_database
from turnpost.service.common import NotFound
from turnpost.store.database import Unavailable


@on_one_database
@pytest.mark.parametrize(
    ("kind", "logged"), [(Unavailable, []), (NotFound, []), (KeyError, ["job_failed"])]
)
async def test_only_a_real_fault_is_logged(club, caplog, kind, logged):
    async def fail():
        raise kind

    with capture_logs() as lines:
        club.server.spawn(fail())
        await club.server.drain()
    gc.collect()
    assert [line["event"] for line in lines] == logged
    assert "never retrieved" not in caplog.text

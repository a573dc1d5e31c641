import gc

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.harness.fixtures", "tests.harness.holds", "tests.harness.upgrades"]

PROGRAM_FIXTURES = {"barrier", "cluster", "other_url", "dovecot", "chromium", "webkit"}
PROGRAM_IMPORTS = {"subprocess", "Process", "turnpost", "Node", "Dovecot", "Postfix"}


def needs_another_program(item):
    """Postgres, a mail server, a browser, `turnpost`, or processes in which rules are held up.

    An import counts for its whole file.
    """
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return (
        parameters.get("database_url") == "postgres"
        or not PROGRAM_FIXTURES.isdisjoint(item.fixturenames)
        or not PROGRAM_IMPORTS.isdisjoint(vars(item.module))
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in filter(needs_another_program, items):
        item.add_marker("slow")


def pytest_collection_finish():
    # Otherwise each full garbage collection looks again at all that was imported.
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000)

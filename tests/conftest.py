import gc

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.harness.fixtures", "tests.harness.holds", "tests.harness.upgrades"]


def pytest_collection_finish():
    # Otherwise each full garbage collection looks again at all that was imported.
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000)

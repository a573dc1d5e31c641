import subprocess
import sys

import pytest

from tests.examples.plugins import EXAMPLE, RELEASED_EXAMPLE
from tests.web.browser import chromium, visit  # noqa: F401

# Its test imports the installed plug-in, so it is run in a process of its own.
collect_ignore = [RELEASED_EXAMPLE.name]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """Each example's source, and a folder where pip has installed its wheel."""
    sites = {source: tmp_path_factory.mktemp("plug-in") for source in (EXAMPLE, RELEASED_EXAMPLE)}
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    for source, site in sites.items():
        subprocess.run(
            [sys.executable, "-m", "pip", *install, "--target", site, source], check=True
        )
    return sites

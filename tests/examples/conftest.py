import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "sealed-bids"


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """A folder with the example installed. On PYTHONPATH, it registers `sealed_bids`."""
    site = tmp_path_factory.mktemp("example-site")
    install = ["install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *install, "--target", site, EXAMPLE], check=True)
    return site

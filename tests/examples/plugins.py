"""Today's example plug-in, and the one that 0.1.0 shipped."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "sealed-bids"
RELEASED_EXAMPLE = Path(__file__).with_name("sealed-bids-0.1.0")

each_example = pytest.mark.parametrize("source", [EXAMPLE, RELEASED_EXAMPLE], ids=lambda p: p.name)


def with_plugin(site):
    """The environment in which a process finds the plug-ins in that folder, and this checkout."""
    return {"PYTHONPATH": f"{site}{os.pathsep}{ROOT / 'server'}", "PYTHONDONTWRITEBYTECODE": "1"}

"""`turnpost demo`, which plays on a scratch server of its own."""

import asyncio
import logging
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import structlog
import typer

from turnpost.cli.demo import game, season


def demo(
    whole_season: Annotated[
        bool, typer.Option("--season", help="Play a league and a cup, to open in a browser.")
    ] = False,
) -> None:
    """Play a short game over HTTP on a scratch server, and show its turns and a turn mail."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    if not whole_season:
        asyncio.run(game.play(Path(tempfile.mkdtemp(prefix="turnpost-demo-"))))
        return
    with (
        tempfile.TemporaryDirectory(prefix="turnpost-demo-") as folder,
        suppress(KeyboardInterrupt),
    ):
        asyncio.run(season.play(Path(folder)))

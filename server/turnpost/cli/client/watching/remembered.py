"""The folder and the pattern that the player last gave for each game."""

import json
from pathlib import Path

import platformdirs
from pydantic import BaseModel

from turnpost.cli.client.folder import safe_name
from turnpost.cli.client.logins import write_private
from turnpost.cli.client.terminal import Failure


class Given(BaseModel):
    folder: Path | None = None
    pattern: str | None = None


def load(game: str) -> Given:
    try:
        return Given.model_validate(json.loads(_place(game).read_bytes()))
    except FileNotFoundError:
        return Given()
    except ValueError:
        raise Failure(f"{_place(game)} is damaged; delete it, and give the folder again") from None


def store(game: str, given: Given) -> None:
    # A folder's name needn't be valid Unicode, and pydantic's JSON refuses one that isn't.
    write_private(_place(game), json.dumps(vars(given), default=str))


def _place(game: str) -> Path:
    """A file for each game, so that two watchers can't undo each other's."""
    return platformdirs.user_config_path("turnpost") / "watched" / safe_name(f"{game}.json")

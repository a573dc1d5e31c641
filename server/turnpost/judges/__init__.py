"""Outside programs that work out a game's turns, and how to run one safely. No database is here.

`find` a judge, take a `fresh_folder`, and write to its `state_file`s and `orders_file`s. Then
`play` or `check`, hiding the settings' `private_paths`. Store what is left before the folder goes.
"""

from turnpost.judges.definition import BadJudge, Judge, Setting, find, names
from turnpost.judges.folder import Folder, Game, Seat, fresh_folder, safe_name
from turnpost.judges.leavings import File, Leavings, Result
from turnpost.judges.running import Failed, Verdict, check, play

__all__ = [
    "BadJudge",
    "Failed",
    "File",
    "Folder",
    "Game",
    "Judge",
    "Leavings",
    "Result",
    "Seat",
    "Setting",
    "Verdict",
    "check",
    "find",
    "fresh_folder",
    "names",
    "play",
    "safe_name",
]

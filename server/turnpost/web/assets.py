"""The pages' scripts and styles, and the rule sets' boards."""

import os
from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from turnpost.engine import registry


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).with_name("static"))

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        match Path(path).parts:
            case ["boards", rules, *rest]:
                return _find_in_board(rules, "/".join(rest))
        return super().lookup_path(path)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Modules import each other by plain names, so each is checked against its ETag.
        response.headers["Cache-Control"] = "no-cache"
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def board_file(rules: str, name: str) -> str | None:
    """The address of one of a board's files, if the rule set has it."""
    return f"/static/boards/{rules}/{name}" if _find_in_board(rules, name)[1] else None


def _find_in_board(rules: str, name: str) -> tuple[str, os.stat_result | None]:
    files = StaticFiles()
    # Python files stay private even if a plug-in keeps its board among them.
    if rules in registry.names() and Path(name).suffix.lower() not in {".py", ".pyc"}:
        files.all_directories = list(registry.rule_set(rules).board_folders)
    return files.lookup_path(name)

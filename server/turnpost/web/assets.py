"""Scripts and styles, and the boards among them."""

from pathlib import Path

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parent / "static"


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Modules import each other by plain names, so each is checked against its ETag.
        response.headers["Cache-Control"] = "no-cache"
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def board_file(rules: str, name: str) -> str | None:
    """The address of one of a board's files, if the rule set has it."""
    exists = (STATIC / "boards" / rules / name).is_file()
    return f"/static/boards/{rules}/{name}" if exists else None

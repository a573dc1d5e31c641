"""A browser's cookies: one for its account, one for each seat that a mailed link opened."""

from fastapi import Request, Response

from turnpost.service.players.authentication import BROWSER_LIFE

ACCOUNT = "account"
FORM_KEY = "form-key"
MAX_SEATS = 30

_SEAT = "seat-"


def read(request: Request, name: str) -> str | None:
    return request.cookies.get(_prefix(request) + name)


def write(request: Request, response: Response, name: str, value: str | None) -> None:
    """None removes it."""
    response.set_cookie(
        _prefix(request) + name,
        value or "",
        max_age=int(BROWSER_LIFE.total_seconds()) if value else 0,
        secure=_is_secure(request),
        httponly=True,
        # Strict would hold them back from a link that is followed from webmail.
        samesite="lax",
    )


def seat(game_id: str) -> str:
    return _SEAT + game_id


def seats(request: Request) -> list[str]:
    """The ids of the games in which this browser holds a seat. Browsers send the oldest first."""
    start = _prefix(request) + _SEAT
    ids = [name.removeprefix(start) for name in request.cookies if name.startswith(start)]
    return [one for one in ids if one.isascii() and one.isalnum()][-2 * MAX_SEATS :]


def names(request: Request) -> list[str]:
    """Of the cookies that may hold a token."""
    return [ACCOUNT, *map(seat, seats(request))]


def keep_seat(request: Request, response: Response, game_id: str, token: str) -> None:
    others = [other for other in seats(request) if other != game_id]
    for oldest in others[: 1 - MAX_SEATS]:
        write(request, response, seat(oldest), None)
    write(request, response, seat(game_id), token)


def _is_secure(request: Request) -> bool:
    base_url: str = request.app.state.server.settings.base_url
    return base_url.startswith("https:")


def _prefix(request: Request) -> str:
    """Browsers let no other host, not even a sibling, set a cookie that starts with `__Host-`."""
    return "__Host-turnpost-" if _is_secure(request) else "turnpost-"

"""The pages: a thin door onto the service, like the API."""

from fastapi import FastAPI

from turnpost.web import (
    account,
    admin,
    admin_import,
    admin_mail,
    assets,
    competitions,
    errors,
    game,
    home,
    hosting,
    judged,
    library,
    links,
    manual,
    members,
    new_competition,
    new_game,
    pictures,
    play,
    ratings,
    reference,
    results,
)

PLAYERS_PAGES = game, play, hosting, pictures, home, links, new_game, library, account, reference
CLUB_PAGES = competitions, new_competition, members, results, ratings
ROUTERS = *PLAYERS_PAGES, *CLUB_PAGES, judged, manual, admin, admin_import, admin_mail


def mount(app: FastAPI) -> None:
    for module in ROUTERS:
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", assets.Assets())
    errors.install(app)

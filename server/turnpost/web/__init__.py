"""The pages: a thin door onto the service, like the API."""

from fastapi import FastAPI

from turnpost.web import assets, errors, game, links

_ROUTERS = [links, game]


def mount(app: FastAPI) -> None:
    for module in _ROUTERS:
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", assets.Assets())
    errors.install(app)

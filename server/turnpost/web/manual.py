"""`/help`: the pages of `docs/`, and each rule set's own, for anyone to read."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from turnpost.engine import registry
from turnpost.http.dependencies import ClientAddress
from turnpost.service.common import NotFound
from turnpost.web import markdown, pages

router = APIRouter(prefix="/help")

_PACKAGE = Path(__file__).parents[1]
_SHIPPED, _IN_CHECKOUT = _PACKAGE / "docs", _PACKAGE.parents[1] / "docs"
DOCS = _SHIPPED if _SHIPPED.is_dir() else _IN_CHECKOUT

FIRST_PAGES = {
    "For players": [
        "playing-in-a-browser",
        "playing-by-mail",
        "command-line",
        "watching",
        "results-and-ratings",
        "competitions",
        "verifying",
    ],
    "The club": ["members"],
    "For hosts": ["hosting-a-game", "clocks", "maps"],
}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}


@router.get("")
async def show_contents(request: Request, _: ClientAddress) -> Response:
    titles = {file.stem: _article(file).title for file in sorted(DOCS.glob("*.md"))}
    groups = {
        heading: {name: titles.pop(name) for name in names}
        for heading, names in FIRST_PAGES.items()
    }
    groups["For admins and programmers"] = titles
    return await pages.render(request, "help/contents.html", groups=groups)


@router.get("/rules/{rules}")
async def show_rules(request: Request, rules: str, _: ClientAddress) -> Response:
    folder = _folder_of(rules)
    if folder is None:
        return await pages.render(request, "help/bare_rules.html", name=rules)
    return await _show(request, folder, "rules", rules)


@router.get("/rules/{rules}/{name}")
async def show_rules_page(request: Request, rules: str, name: str, _: ClientAddress) -> Response:
    return await _show(request, _folder_of(rules), name, rules)


@router.get("/{name}")
async def show_page(request: Request, name: str, _: ClientAddress) -> Response:
    return await _show(request, DOCS, name)


def _folder_of(rules: str) -> Path | None:
    if not registry.is_installed(rules):
        raise NotFound("no rule set of that name is installed here")
    return registry.rule_set(rules).help_folder


async def _show(
    request: Request, folder: Path | None, name: str, rules: str | None = None
) -> Response:
    # The name is looked for in a listing, so it can't lead out of the folder.
    files = {file.name: file for file in folder.glob("*")} if folder else {}
    if page := files.get(f"{name}.md"):
        return await pages.render(request, "help/page.html", article=_article(page, rules))
    if name in files and files[name].suffix.lower() in _PICTURES:
        return FileResponse(files[name])
    raise NotFound("the manual has no such page")


def _article(file: Path, rules: str | None = None) -> markdown.Article:
    return markdown.render(file.read_text("utf-8-sig"), rules)

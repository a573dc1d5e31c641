"""The admin's pages about mail: the outbox, what was set aside, and the Maildir."""

from fastapi import APIRouter, Request, Response

from turnpost.http.dependencies import PathId, PathNumber, TheServer
from turnpost.http.downloads import attachment
from turnpost.service.admin import lookup, maildir
from turnpost.service.common import NotFound
from turnpost.service.inbox import set_aside
from turnpost.service.outbox import history
from turnpost.service.outbox.history import NoticeState
from turnpost.store.outbox import Channel
from turnpost.web import pages
from turnpost.web.visitors import Admin, AdminPoster, PageCursor, Posted, given

router = APIRouter(prefix="/admin")


@router.get("/outbox")
async def show_outbox(
    request: Request,
    server: TheServer,
    admin: Admin,
    paging: PageCursor,
    only: NoticeState | None = None,
    channel: Channel | None = None,
) -> Response:
    page = await history.items(server, None, paging, only, channel)
    addresses, asked = await lookup.addresses(server, admin), given(only=only, channel=channel)
    return await pages.render(
        request, "admin/outbox.html", page=page, asked=asked, addresses=addresses
    )


@router.post("/outbox/{item}/resend")
async def resend(server: TheServer, admin: AdminPoster, item: PathNumber) -> Response:
    await history.resend(server, admin, item)
    return pages.redirect("/admin/outbox", done="resent")


@router.get("/set-aside")
async def show_set_aside(
    request: Request, server: TheServer, admin: Admin, paging: PageCursor
) -> Response:
    page = await set_aside.items(server, admin, paging, "set_aside")
    addresses = await lookup.addresses(server, admin)
    return await pages.render(request, "admin/set_aside.html", page=page, addresses=addresses)


@router.post("/set-aside/{item}/download")
async def download_reply(server: TheServer, admin: AdminPoster, item: PathNumber) -> Response:
    """A POST, since the look goes in the game's log."""
    return attachment(f"message-{item}.eml", await set_aside.download(server, admin, item))


@router.post("/set-aside/{item}/retry")
async def retry_reply(server: TheServer, admin: AdminPoster, item: PathNumber) -> Response:
    await set_aside.retry(server, admin, item)
    return pages.redirect("/admin/set-aside", done="retried")


@router.post("/set-aside/{item}/delete")
async def delete_reply(server: TheServer, admin: AdminPoster, item: PathNumber) -> Response:
    await set_aside.remove(server, admin, item)
    return pages.redirect("/admin/set-aside", done="done")


@router.get("/maildir")
async def show_maildir(
    request: Request, server: TheServer, admin: Admin, paging: PageCursor
) -> Response:
    page = await maildir.envelopes(server, admin, paging)
    return await pages.render(request, "admin/maildir.html", page=page)


@router.post("/maildir/{message}")
async def read_message(
    request: Request, server: TheServer, admin: AdminPoster, message: PathId, form: Posted
) -> Response:
    """A POST, since the look goes in the games' logs."""
    mail, name = await maildir.read(server, admin, message), form["file"]
    if not name:
        return await pages.render(request, "admin/message.html", mail=mail)
    if name not in mail.files:
        raise NotFound("this message has no such file")
    return attachment(name, mail.files[name])

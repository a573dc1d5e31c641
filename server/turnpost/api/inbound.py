"""Mail that comes in."""

from typing import Annotated

from fastapi import Query, Request, Response

from turnpost.http import bodies
from turnpost.http.dependencies import PathNumber, TheAdmin, TheServer, routes
from turnpost.mail.incoming import MAX_BYTES
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.inbox import receive, set_aside
from turnpost.service.inbox.set_aside import InboxItem, MessageState

router = routes("Admin: mail", "/admin/mail")


class Stored(ResponseModel):
    id: int
    """In `GET /admin/mail/inbox`, which says what came of it."""


class InboxQuery(Paging):
    state: MessageState | None = None


@router.post("/inbound", status_code=202, openapi_extra=bodies.raw("A raw mail message"))
async def receive_message(request: Request, server: TheServer, admin: TheAdmin) -> Stored:
    """Hand in a reply or a bounce. Once this answers, it is stored, and the worker acts on it."""
    raw = await bodies.read(request, MAX_BYTES, "a mail message")
    return Stored(id=await receive.store_message(server, raw))


@router.get("/inbox")
async def list_messages(
    server: TheServer, admin: TheAdmin, asked: Annotated[InboxQuery, Query()]
) -> Page[InboxItem]:
    """Every message that came in, newest first, and what came of it."""
    return await set_aside.items(server, admin, asked, asked.state)


@router.get(
    "/inbox/{id}/raw",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
async def download_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> Response:
    """A message that was set aside. If it is a reply, its game's log says that the admin looked."""
    headers = {"Content-Disposition": f'attachment; filename="message-{id}.eml"'}
    raw = await set_aside.download(server, admin, id)
    return Response(raw, headers=headers, media_type="application/octet-stream")


@router.post("/inbox/{id}/retry")
async def retry_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> InboxItem:
    """Have the worker try a message that was set aside again."""
    return await set_aside.retry(server, admin, id)


@router.delete("/inbox/{id}", status_code=204)
async def delete_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> None:
    """Delete a message that was set aside. The alert ends with the last one."""
    await set_aside.remove(server, admin, id)

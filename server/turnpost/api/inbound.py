"""Mail that comes in."""

import hmac
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.security import HTTPBasic, HTTPBasicCredentials

from turnpost.http import bodies, downloads
from turnpost.http.dependencies import PathNumber, TheAdmin, TheServer, client_address, routes
from turnpost.mail.incoming import MAX_BYTES
from turnpost.service.common.schemas import Page, Paging, ResponseModel
from turnpost.service.inbox import receive, set_aside
from turnpost.service.inbox.set_aside import InboxItem, MessageState

MAX_POST = 3 * MAX_BYTES
"""Postmark sends each attachment twice, and a form's escapes can triple a message."""

router = routes("Admin: mail")


class Stored(ResponseModel):
    id: int
    """In `GET /admin/mail/inbox`, which says what came of it."""


class InboxQuery(Paging):
    state: MessageState | None = None


@router.post("/admin/mail/inbound", status_code=202, openapi_extra=bodies.raw("A raw mail message"))
async def receive_message(request: Request, server: TheServer, admin: TheAdmin) -> Stored:
    """Hand in a reply or a bounce. Once this answers, it is stored, and the worker acts on it."""
    return await _store(request, server, MAX_BYTES)


_Login = Annotated[HTTPBasicCredentials | None, Depends(HTTPBasic(auto_error=False))]


async def _require_inbound_secret(request: Request, server: TheServer, login: _Login) -> None:
    secret, password = server.settings.inbound_secret, login.password.encode() if login else b""
    if not (secret and hmac.compare_digest(password, secret.get_secret_value().encode())):
        await client_address(request)
        # Not 403, at which Postmark gives the message up.
        wanted = "send TURNPOST_INBOUND_SECRET as the password of HTTP basic authentication"
        raise HTTPException(401, wanted, {"WWW-Authenticate": 'Basic realm="inbound"'})


# Mailgun sends the raw message only to a URL that ends with "mime". It and Postmark want a 200.
@router.post(
    "/inbound/mime",
    dependencies=[Depends(_require_inbound_secret)],
    openapi_extra=bodies.raw(
        "A raw mail message, bare or as Mailgun, Postmark or SendGrid post it"
    ),
)
async def receive_from_mail_service(request: Request, server: TheServer) -> Stored:
    """For a mail service. It takes no token, but `TURNPOST_INBOUND_SECRET` as a basic password."""
    return await _store(request, server, MAX_POST)


async def _store(request: Request, server: TheServer, limit: int) -> Stored:
    body = bytearray()
    async for chunk in bodies.stream(request, limit, "a mail message"):
        body += chunk
    content_type = request.headers.get("content-type", "")
    return Stored(id=await receive.store_post(server, body, content_type))


@router.get("/admin/mail/inbox")
async def list_messages(
    server: TheServer, admin: TheAdmin, asked: Annotated[InboxQuery, Query()]
) -> Page[InboxItem]:
    """Every message that came in, newest first, and what came of it."""
    return await set_aside.items(server, admin, asked, asked.state)


@router.get(
    "/admin/mail/inbox/{id}/raw",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
async def download_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> Response:
    """A message that was set aside. If it is a reply, its game's log says that the admin looked."""
    return downloads.attachment(f"message-{id}.eml", await set_aside.download(server, admin, id))


@router.post("/admin/mail/inbox/{id}/retry")
async def retry_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> InboxItem:
    """Have the worker try a message that was set aside again."""
    return await set_aside.retry(server, admin, id)


@router.delete("/admin/mail/inbox/{id}", status_code=204)
async def delete_message(server: TheServer, admin: TheAdmin, id: PathNumber) -> None:
    """Delete a message that was set aside. The alert ends with the last one."""
    await set_aside.remove(server, admin, id)

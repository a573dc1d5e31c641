"""Webhooks: a player's own, and the admin's."""

from turnpost.http.dependencies import PathId, TheAdmin, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page
from turnpost.service.outbox import webhooks
from turnpost.service.outbox.webhooks import NewWebhook, Webhook, WebhookWithSecret

router = routes("Webhooks")


@router.post("/me/webhooks", status_code=201)
async def add_webhook(server: TheServer, caller: TheCaller, new: NewWebhook) -> WebhookWithSecret:
    """Be called when it is my turn, and when a game of mine is over."""
    return await webhooks.add(server, caller.account(), new)


@router.get("/me/webhooks")
async def list_webhooks(server: TheServer, caller: TheCaller) -> Page[Webhook]:
    return await webhooks.listed(server, caller.account())


@router.delete("/me/webhooks/{id}", status_code=204)
async def remove_webhook(server: TheServer, caller: TheCaller, id: PathId) -> None:
    await webhooks.remove(server, caller.account(), id)


@router.post("/admin/webhooks", status_code=201)
async def add_server_webhook(
    server: TheServer, admin: TheAdmin, new: NewWebhook
) -> WebhookWithSecret:
    """Be called with the result of every game."""
    return await webhooks.add(server, None, new)


@router.get("/admin/webhooks")
async def list_server_webhooks(server: TheServer, admin: TheAdmin) -> Page[Webhook]:
    return await webhooks.listed(server, None)


@router.delete("/admin/webhooks/{id}", status_code=204)
async def remove_server_webhook(server: TheServer, admin: TheAdmin, id: PathId) -> None:
    await webhooks.remove(server, None, id)

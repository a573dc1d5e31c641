"""Webhooks for "your turn" and "game over", signed as Standard Webhooks lays down."""

import base64
import json
import re
import secrets
from datetime import datetime
from typing import Annotated, Any, Literal

import httpx
from pydantic import AfterValidator, Field
from standardwebhooks import Webhook as Signer

from turnpost.engine import Model, Problem, Refusal
from turnpost.service.common import Conflict, NotFound, Server, alerts
from turnpost.service.common.schemas import Page, ResponseModel
from turnpost.service.games import seat_deadlines
from turnpost.service.outbox import failures, safe_http, send_mail
from turnpost.service.outbox.dispatcher import OnClaim
from turnpost.service.results import listing
from turnpost.store import games, keys, outbox, webhooks
from turnpost.store.database import Connection
from turnpost.store.game import Game
from turnpost.store.outbox import Channel, Claimed, Notice, State
from turnpost.store.webhooks import StoredWebhook

MAX_WEBHOOKS = 5
GIVE_UP_AFTER = 48
"""Attempts, which take about three days."""

Form = Literal["standard", "discord"]


def _web_address(url: str) -> str:
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in {"http", "https"} and parsed.host and 0 < (parsed.port or 1) < 2**16:
            return str(parsed)
    except httpx.InvalidURL:
        pass
    raise ValueError("must be an http:// or https:// URL")


class NewWebhook(Model):
    url: Annotated[
        str,
        Field(max_length=1000, examples=["https://hooks.club.example/turnpost"]),
        AfterValidator(_web_address),
    ]
    form: Form = "standard"
    """`discord` posts a chat message, for the URL of a Discord channel's webhook."""


class Webhook(ResponseModel):
    id: str
    url: str
    form: Form
    created_at: datetime
    stopped_because: str | None = None
    """Set once its address has said that it is gone. It is then called no more."""


class WebhookWithSecret(Webhook):
    secret: str
    """For checking signatures. Shown only this once."""


async def add(server: Server, owner: str | None, new: NewWebhook) -> WebhookWithSecret:
    """A player's own or, with no owner, the admin's, which hears of the end of every game."""
    host = httpx.URL(new.url).host
    if not server.settings.private_webhooks and safe_http.is_plainly_private(host):
        message = "url: a webhook may not go to a private or loopback address"
        raise Refusal(Problem("private_address", message, field="url"))
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    made = WebhookWithSecret(id=keys.new_id(), secret=secret, created_at=server.now(), **dict(new))
    async with server.db.write() as connection:
        if await webhooks.count(connection, owner) >= MAX_WEBHOOKS:
            raise Conflict(f"the limit is {MAX_WEBHOOKS} webhooks; remove one first")
        await webhooks.add(connection, owner, **dict(made))
    return made


async def listed(server: Server, owner: str | None) -> Page[Webhook]:
    found = await webhooks.of_owner(server.db, owner)
    return Page(items=[Webhook.model_validate(one) for one in found], next=None)


async def remove(server: Server, owner: str | None, webhook_id: str) -> None:
    async with server.db.write() as connection:
        if not await webhooks.remove(connection, webhook_id, owner):
            raise NotFound("you have no webhook with that id")
        await alerts.clear(connection, f"webhook {webhook_id}")


async def call_next(
    server: Server,
    resolver: safe_http.Resolver = safe_http.look_up,
    on_claim: OnClaim = lambda: None,
) -> bool:
    """Make one call that is due. False if none is."""
    notice = await send_mail.claim_next(server, Channel.WEBHOOK)
    if notice is None:
        return False
    on_claim()
    hook = await webhooks.get(server.db, notice.data["webhook"])
    if hook and hook.wait_until and hook.wait_until > server.now():
        async with server.db.write() as connection:
            why, untried = "it asked for a pause", notice.attempts - 1
            await outbox.put_off(connection, notice.id, hook.wait_until, why, attempts=untried)
        return True
    try:
        state = await _call(server, notice, hook, resolver)
    except safe_http.CallFailed as failure:
        assert hook is not None
        async with server.db.write() as connection:
            await _note_failure(server, connection, notice, hook, failure)
    else:
        async with server.db.write() as connection:
            sent_at = server.now() if state is State.SENT else None
            await outbox.mark(connection, notice.id, state, sent_at=sent_at, last_error=None)
    return True


async def _note_failure(
    server: Server,
    connection: Connection,
    notice: Claimed,
    hook: StoredWebhook,
    failure: safe_http.CallFailed,
) -> None:
    now, cause = server.now(), str(failure)
    # Discord answers 404 for a webhook that was deleted, and bans those who go on calling it.
    gone = failure.status == 410 or (failure.status == 404 and hook.form == "discord")
    wait = failure.wait_asked(now)
    if gone:
        await _stop(server, connection, hook, cause)
    elif wait:
        await webhooks.pause(connection, hook.id, now + wait)
    if gone or failure.for_good or notice.attempts >= GIVE_UP_AFTER:
        await outbox.mark(connection, notice.id, State.FAILED, sent_at=None, last_error=cause)
    else:
        until = now + max(wait, failures.gap_after(notice.attempts))
        await outbox.put_off(connection, notice.id, until, cause)


async def _stop(server: Server, connection: Connection, hook: StoredWebhook, cause: str) -> None:
    """Its owner is told once, however many calls were under way."""
    if not await webhooks.stop(connection, hook.id, cause):
        return
    if hook.player_id:
        notice = Notice("webhook_stopped", hook.player_id, data={"webhook": hook.id})
        await outbox.enqueue(connection, [notice], server.now())
    else:
        text = (
            f"The webhook at {httpx.URL(hook.url).host} is no longer called, because {cause}. "
            f"Remove it with `turnpost admin remove-webhook {hook.id}`, and add a new one."
        )
        await alerts.raise_once(server, connection, f"webhook {hook.id}", text)


async def _call(
    server: Server, notice: Claimed, hook: StoredWebhook | None, resolver: safe_http.Resolver
) -> State:
    game = await games.get(server.db, notice.game_id or "")
    event = await _event(server, game, notice) if game else None
    if hook is None or event is None:
        return State.DROPPED
    if hook.stopped_because:
        raise safe_http.CallFailed(f"it was stopped when {hook.stopped_because}", for_good=True)
    body = json.dumps(_for_discord(event) if hook.form == "discord" else event)
    now, identifier = server.now(), f"msg_{notice.key}"
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Turnpost",
        "webhook-id": identifier,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(hook.secret).sign(identifier, now, body),
    }
    allow_private = server.settings.private_webhooks
    await safe_http.post(hook.url, body.encode(), headers, resolver, allow_private=allow_private)
    return State.SENT


async def _event(server: Server, game: Game, notice: Claimed) -> dict[str, Any] | None:
    """None if it has become pointless. It holds nothing of the position, and no secret link."""
    seat = game.seat_of(notice.player_id)
    data: dict[str, Any] = {"url": f"{server.settings.base_url}/games/{game.id}"}
    if notice.kind == "game_over":
        ids = {"player": True, "holders": {"__all__": {"player"}}}
        private = {"ref": True, "cursor": True, "seats": {"__all__": ids}}
        leave_out: Any = private if notice.player_id else None
        [result] = await listing.in_full(server, [game])
        data |= result.model_dump(mode="json", exclude=leave_out)
    elif seat and seat.waiting and game.phase and game.step == notice.step:
        due = None if game.paused_at else await seat_deadlines.of_seat(server, game, seat)
        data |= {"id": game.id, "name": game.name, "rules": game.rules, "seat": seat.name}
        data |= {"step": game.step, "turn": game.phase.turn, "phase": game.phase.name}
        data |= {"plays_as": game.plays_as(seat)} if game.plays_as(seat) else {}
        data |= {"deadline": due and due.at.isoformat()}
    else:
        return None
    kind = {"your_turn": "game.your_turn", "game_over": "game.over"}[notice.kind]
    return {"type": kind, "timestamp": notice.created_at.isoformat(), "data": data}


def _for_discord(event: dict[str, Any]) -> dict[str, Any]:
    data = event["data"]
    if event["type"] == "game.over":
        won = [_plain(seat["name"]) for seat in data["seats"] if seat["outcome"] == "won"]
        news = f"game over. {' and '.join(won)[:1200] or 'Nobody'} won."
    else:
        role = f" as {_plain(data['plays_as'])[:200]}" if "plays_as" in data else ""
        news = f"your move, {_plain(data['seat'])}{role} (turn {data['turn']})."
    content = f"**{_plain(data['name'])}**: {news} <{data['url']}>"
    return {"content": content, "allowed_mentions": {"parse": []}}


def _plain(text: str) -> str:
    """So that Discord shows it as typed."""
    return re.sub(r"([\\*_~`|<>\[\]()@#:-])", r"\\\1", text)

"""Getting in by mail: a code for the whole account, or a link for one seat."""

from collections.abc import Iterable
from datetime import timedelta

from turnpost.service.common import Caller, Forbidden, NotFound, NotSignedIn, Server, quotas
from turnpost.service.players import addresses, mailed_codes, tokens
from turnpost.service.players.mailed_codes import CodeIssuer
from turnpost.store import games, new_browsers, outbox, players
from turnpost.store.codes import Code, Purpose
from turnpost.store.database import Connection
from turnpost.store.outbox import Channel, Notice

BROWSER_LIFE = timedelta(days=90)
ADMIN_PLAYER = "admin"
"""The id of the player as whom the admin plays in a browser."""


async def ask_for_code(server: Server, email: str, asker: str) -> None:
    """Answers alike whoever it is, so that nobody learns who is a member."""
    to = quotas.normalised_address(email)
    async with server.db.write() as connection:
        await quotas.charge(server, connection, quotas.SIGN_INS_ASKED, asker)
        await quotas.charge(server, connection, quotas.SIGN_INS_BETWEEN, f"{asker} {to}")
        await quotas.charge(server, connection, quotas.SIGN_INS_RECEIVED, to)
        player = await players.by_email(connection, email)
        if player is None and server.settings.open_sign_up:
            player = await players.add(connection, email, None, server.now())
        if player and not player.disabled:
            await outbox.enqueue(connection, [Notice("sign_in", player.id)], server.now())
    server.wake(Channel.MAIL)


async def redeem(server: Server, secret: str, name: str, *, browser: bool = False) -> str:
    """A token, once for each code."""
    async with server.db.write() as connection:
        code = await mailed_codes.use(
            connection, secret, server.now(), Purpose.SIGN_IN, Purpose.WELCOME, Purpose.ADMIN
        )
        if code is None:
            raise NotSignedIn("this code is wrong, used or too old; ask for a new one")
        admin = code.purpose == Purpose.ADMIN
        player_id = await _admins_player(server, connection) if admin else code.player_id
        player = await players.by_id(connection, player_id or "")
        if player and player.mail_problem and not admin:
            # The code has reached them, so their mailbox works.
            await addresses.clear_mail_problem(server, connection, player.id)
        life = BROWSER_LIFE if browser else None
        return await tokens.issue(server, connection, Caller(player_id, admin), name, life)


async def admin_link(server: Server) -> str:
    """Signs its bearer in as the admin, once."""
    issuer = CodeIssuer(server.now(), None)
    secret = issuer.code(Purpose.ADMIN)
    async with server.db.write() as connection:
        await issuer.store(connection)
    return f"{server.settings.base_url}/sign-in/{secret}"


async def find_link(server: Server, secret: str) -> Code:
    """Changes nothing, since mail scanners open links."""
    async with server.db.read() as connection:
        code = await mailed_codes.find_link(connection, secret)
    if code is None:
        raise NotFound("this link is unknown, or its seat has gone to another player")
    return code


async def spend_link(server: Server, secret: str) -> None:
    """For a browser that has the seat already."""
    async with server.db.write() as connection:
        await mailed_codes.use(connection, secret, server.now(), Purpose.LINK)


async def refuse_other_seats(server: Server, link: Code, known: Iterable[Caller]) -> None:
    """`known` is everyone for whom the browser has a cookie."""
    game = await games.get(server.db, link.game_id or "")
    for caller in known:
        if game and caller.player_id != link.player_id and game.seat_of(caller.player_id):
            raise Forbidden(
                "this browser is used by another player of this game, so it can't take this seat; "
                "if the seat is yours, sign in with your own address, or use another browser"
            )


async def open_link(server: Server, secret: str) -> tuple[str, str] | None:
    """The game's id, and a token for the link's seat alone. None for a used or old link."""
    async with server.db.write() as connection:
        code = await mailed_codes.use(connection, secret, server.now(), Purpose.LINK)
        if code is None or code.game_id is None or code.player_id is None:
            return None
        await new_browsers.add(connection, code.player_id, code.game_id, server.now())
        seat = Caller(code.player_id, only_game=code.game_id)
        return code.game_id, await tokens.issue(
            server, connection, seat, "mailed link", BROWSER_LIFE
        )


async def renew_link(server: Server, secret: str) -> None:
    """Mail a fresh link to the stored address, whoever holds the old one."""
    code = await find_link(server, secret)
    async with server.db.write() as connection:
        seat = f"{code.player_id} {code.game_id}"
        await quotas.charge(server, connection, quotas.LINKS_RECEIVED, seat)
        await outbox.enqueue(
            connection, [Notice("link", code.player_id, code.game_id)], server.now()
        )
    server.wake(Channel.MAIL)


async def _admins_player(server: Server, connection: Connection) -> str:
    """Not the member who has the admin's address: that one's sign-in codes grant no power."""
    await players.add(connection, None, "Admin", server.now(), id=ADMIN_PLAYER, may_invite=True)
    # The link has to let the admin in even if that player was erased.
    await players.change(connection, ADMIN_PLAYER, disabled=False)
    return ADMIN_PLAYER

"""`turnpost login` and `turnpost logout`."""

from typing import Annotated

import typer
from pydantic import BaseModel

from turnpost.cli.client import logins
from turnpost.cli.client.remote import Away, Refused, Remote
from turnpost.cli.client.terminal import Failure, say

TOKEN_NAME = "Command line"


class _Token(BaseModel):
    token: str


class _ListedToken(BaseModel):
    id: str
    current: bool


def login(
    server: Annotated[
        str | None, typer.Argument(help="Its address, or any link from its mail.")
    ] = None,
    email: Annotated[str | None, typer.Option(help="Where the code is mailed.")] = None,
    code: Annotated[str | None, typer.Option(help="A code that you were mailed already.")] = None,
) -> None:
    """Sign in with a mailed code, and keep the token."""
    remote = Remote(logins.server_address(server) if server else logins.chosen_server())
    kept = logins.load()
    if code is None:
        address = email or typer.prompt("Your mail address")
        remote.ask_once(dict, "POST", "/sign-in", json={"email": address})
        say(f"If {address} is a member's address, a code is on its way there.")
        code = typer.prompt("Code")
    made = remote.ask_once(_Token, "POST", "/tokens", json={"code": code, "name": TOKEN_NAME})
    kept.latest, kept.tokens[remote.server] = remote.server, made.token
    logins.store(kept)
    say(f"You are logged in to {remote.server}. The token is in {logins.location()}")


def logout() -> None:
    """Forget the token that `login` kept, and revoke it."""
    server, kept = logins.chosen_server(), logins.load()
    token = kept.tokens.pop(server, None)
    if token is None:
        say(f"No token for {server} is kept here.")
        return
    logins.store(kept)
    remote = Remote(server, token)
    try:
        for listed in remote.items(_ListedToken, "/tokens"):
            if listed.current:
                remote.read("DELETE", f"/tokens/{listed.id}")
                break
    except Away as failure:
        raise Failure(f"the token is forgotten here, but not revoked: {failure}") from None
    except Refused as refusal:
        if refusal.status != 401:
            raise
    say(f"You are logged out of {server}.")

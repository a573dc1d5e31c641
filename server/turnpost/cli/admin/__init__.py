"""`turnpost admin`: for someone with access to the database."""

from typing import Annotated

import typer

from turnpost.cli.running import with_server
from turnpost.service import signing_in, tokens

app = typer.Typer(help="Run the server's games and players.", no_args_is_help=True)


@app.command()
def token(
    revoke_others: Annotated[bool, typer.Option(help="Earlier admin tokens stop working.")] = False,
) -> None:
    """Issue a new admin token."""
    print(with_server(lambda server: tokens.issue_admin(server, revoke_others=revoke_others)))


@app.command()
def link() -> None:
    """Print a link that signs the admin in to the pages, once."""
    print(with_server(signing_in.admin_link))

"""The admin's care of players."""

from functools import partial
from operator import attrgetter
from typing import Annotated

import typer

from turnpost.cli.admin.arguments import Limit, PlayerName, Yes, confirm, on_player, up_to
from turnpost.cli.admin.showing import facts, flags, say, table
from turnpost.cli.client.options import given
from turnpost.cli.running import fail, with_server
from turnpost.engine.words import count_of
from turnpost.http.bodies import MAX_BODY
from turnpost.service.admin import members
from turnpost.service.admin.members import NewPlayer, PlayerChanges, PlayerWithToken
from turnpost.service.common import ADMIN
from turnpost.service.common.schemas import Page
from turnpost.service.members import importing
from turnpost.service.members.importing import ImportOptions
from turnpost.service.players.accounts import Profile

app = typer.Typer()


@app.command()
def players(limit: Limit = 500) -> None:
    """List players, oldest first."""
    table(
        with_server(lambda server: up_to(limit, partial(members.every, server, ADMIN))),
        {
            "Id": lambda player: player.id,
            "Address": lambda player: player.email,
            "Name": lambda player: player.name,
            "Notes": _notes,
        },
        "No players.",
    )


@app.command("player")
def show_player(player: PlayerName) -> None:
    """Show a player."""
    _show(on_player(player, members.show))


@app.command()
def add_player(email: str, name: str) -> None:
    """Create a player, and print their token."""
    _show_with_token(
        with_server(lambda server: members.create(server, ADMIN, NewPlayer(email=email, name=name)))
    )


@app.command()
def import_players(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A CSV file, or - for the input.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only check the list.")] = False,
    welcome: Annotated[bool, typer.Option(help="Mail each new member a link.")] = True,
) -> None:
    """Add the members of a spreadsheet, which has addresses, and perhaps names and time zones."""
    if len(data := file.read(MAX_BODY + 1)) > MAX_BODY:
        fail(f"a list of members may have at most {MAX_BODY:,} bytes")
    options = ImportOptions(dry_run=dry_run, welcome=welcome)
    found = with_server(lambda server: importing.run(server, ADMIN, data, options))
    if dry_run:
        columns = {
            "Address": attrgetter("email"),
            "Name": attrgetter("name"),
            "Time zone": attrgetter("time_zone"),
        }
        table(Page(items=found.new, next=None), columns, "Nobody is new.")
    added = count_of(len(found.new), "member")
    say(f"{'Would add' if dry_run else 'Added'} {added}. Already here: {len(found.existing)}.")
    if nameless := sum(one.name is None for one in found.new):
        say(f"With no name, and so not in the directory until they give one: {nameless}.")


@app.command()
def change_player(
    player: PlayerName,
    email: Annotated[
        str | None, typer.Option(help="Even the same one restarts mail to a dead address.")
    ] = None,
    name: str | None = None,
    time_zone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
    may_invite: Annotated[bool | None, typer.Option(help="May invite new addresses.")] = None,
    disabled: Annotated[bool | None, typer.Option("--disable/--enable")] = None,
) -> None:
    """Disable a player, let them invite newcomers, or set their address or time zone."""
    changes = given(
        email=email, name=name, time_zone=time_zone, may_invite=may_invite, disabled=disabled
    )
    if not changes:
        fail("say what to change; --help lists the options")
    _show(
        on_player(
            player, lambda server, by, id: members.change(server, by, id, PlayerChanges(**changes))
        )
    )


@app.command()
def reissue_token(player: PlayerName) -> None:
    """Revoke all of a player's tokens and issue one. The logs of their games say so."""
    _show_with_token(on_player(player, members.reissue_token))


@app.command()
def erase(player: PlayerName, yes: Yes = False) -> None:
    """Erase a player's personal data. Their games go on without them."""
    found = on_player(player, members.show)
    confirm(f"Erase {found.name} ({found.email or found.id}) for good?", yes)
    with_server(lambda server: members.erase(server, ADMIN, found.id))
    say("Erased. Backups that were taken earlier still hold their data.")


def _notes(player: Profile) -> list[str]:
    return flags(
        disabled=player.disabled,
        may_invite=player.may_invite,
        unsubscribed=player.unsubscribed,
        dead_address=player.mail_problem,
    )


def _show(player: Profile) -> None:
    quiet = player.quiet_hours
    facts(
        {
            "Id": player.id,
            "Address": player.email,
            "Name": player.name,
            "Notes": _notes(player) or None,
            "Mail problem": player.mail_problem,
            "Time zone": player.time_zone,
            "Quiet hours": quiet and f"{quiet.start} to {quiet.end}",
            "Since": player.created_at,
        }
    )


def _show_with_token(player: PlayerWithToken) -> None:
    _show(player)
    say(f"Token (shown only this once): {player.token}")

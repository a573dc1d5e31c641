"""The `turnpost` command."""

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

from turnpost.cli import client, verify

SERVER_COMMANDS = {
    "serve": "Run the API, the pages and the background worker.",
    "worker": "Run the background worker alone.",
    "demo": "Play a short game on a scratch server.",
    "backup": "Write the whole server to one file.",
    "restore": "Read a backup into an empty database.",
    "move": "Move the whole server to another database.",
    "admin": "Run the server's games and players.",
    "mail": "Try the mail settings, or hand in a message.",
    "judge": "Add and try the programs that judge games.",
    "map": "Work with map files.",
}
"""Named here, so that `--help` and the players' commands start without loading them."""

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"turnpost {metadata.version('turnpost')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """A play-by-email turn server, and its players' client."""


@app.command("help", rich_help_panel=client.PANEL)
def _help(
    context: typer.Context,
    command: Annotated[list[str] | None, typer.Argument(help="Such as: propose end.")] = None,
) -> None:
    """List the commands, or explain one."""
    root = context.find_root()
    root.command.main([*(command or ()), "--help"], root.info_name)


def _hand_over(context: typer.Context) -> None:
    from turnpost.cli import server_commands

    server_commands.run([str(context.info_name), *context.args])


for _name, _summary in SERVER_COMMANDS.items():
    app.command(
        _name,
        help=_summary,
        rich_help_panel="For the server",
        add_help_option=False,
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )(_hand_over)

client.app.command(rich_help_panel=client.PANEL)(verify.verify)
app.add_typer(client.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may hold what the terminal can't show
    app()

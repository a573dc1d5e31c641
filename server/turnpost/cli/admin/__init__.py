"""`turnpost admin`: the admin API, for someone with access to the database."""

import typer

from turnpost.cli.admin import acts, games, mail, players, server, webhooks

app = typer.Typer(help="Run the server's games and players.", no_args_is_help=True)

for panel, module in {
    "The server": server,
    "Games": games,
    "Stepping into a game": acts,
    "Players": players,
    "Mail": mail,
    "Webhooks": webhooks,
}.items():
    for command in module.app.registered_commands:
        command.rich_help_panel = panel
    app.add_typer(module.app)

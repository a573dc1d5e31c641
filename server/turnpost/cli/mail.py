"""`turnpost mail`."""

import typer

from turnpost.cli import mail_check, mail_receive

app = typer.Typer(help="Try the mail settings, or hand in a message.", no_args_is_help=True)
app.command()(mail_check.check)
app.command()(mail_receive.receive)

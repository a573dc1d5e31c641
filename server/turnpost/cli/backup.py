"""`turnpost backup` and `turnpost restore`."""

import typer

app = typer.Typer()

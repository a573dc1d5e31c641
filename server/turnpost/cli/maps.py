"""`turnpost map`: try a map file before uploading it."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.cli.client.terminal import out, plain, say
from turnpost.engine import Problem, Refusal
from turnpost.service.games import materials

app = typer.Typer(help="Work with map files.", no_args_is_help=True)


@app.command()
def check(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Say what a map holds, or why the server would refuse it."""
    with file.open("rb") as stream:
        data = stream.read(materials.MAX_BYTES + 1)
    problems: list[Problem] = []
    for _, source in materials.sources("map"):
        try:
            map = source.read(data)
        except Refusal as refusal:
            problems += refusal.problems
            continue
        out.print(plain(map.name, "bold green"), "can be played.")
        for number, line in enumerate(source.review(map)):
            say(line, "yellow" if number else "")
        return
    say(f"{typer.format_filename(file)} can't be played:", "bold red")
    for problem in problems:
        say(f"  {problem}")
    raise typer.Exit(1)

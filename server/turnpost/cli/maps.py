"""`turnpost map`: try a map file before uploading it."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from turnpost.engine import Problem, Refusal
from turnpost.service.games import materials

app = typer.Typer(help="Work with map files.", no_args_is_help=True)


@app.command()
def check(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Say what a map holds, or why the server would refuse it."""
    # Names are printed as `Text`, in which nothing counts as markup.
    console = Console(soft_wrap=True)
    with file.open("rb") as stream:
        data = stream.read(materials.MAX_BYTES + 1)
    problems: list[Problem] = []
    for _, source in materials.sources("map"):
        try:
            map = source.read(data)
        except Refusal as refusal:
            problems += refusal.problems
            continue
        console.print(Text.assemble((map.name, "bold green"), " can be played."))
        for number, line in enumerate(source.review(map)):
            console.print(Text(line, "yellow" if number else ""))
        return
    console.print(Text(f"{typer.format_filename(file)} can't be played:", "bold red"))
    for problem in problems:
        console.print(Text(f"  {problem}"))
    raise typer.Exit(1)

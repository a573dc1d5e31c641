"""`turnpost map`: try a map file before uploading it."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from turnpost.engine import Refusal
from turnpost.rules.conquest.maps import Maps, remarks
from turnpost.rules.conquest.maps.material import MAX_BYTES

app = typer.Typer(help="Work with conquest's map files.", no_args_is_help=True)


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(exists=True, dir_okay=False, help="A Warzone, Domination or Conquest map."),
    ],
) -> None:
    """Say what a map holds, or why the server would refuse it."""
    # Names are printed as `Text`, in which nothing counts as markup.
    console = Console(soft_wrap=True)
    with file.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    try:
        map = Maps().read(data)
    except Refusal as refusal:
        console.print(Text(f"{typer.format_filename(file)} can't be played:", "bold red"))
        for problem in refusal.problems:
            console.print(Text(f"  {problem}"))
        raise typer.Exit(1) from None
    links = {frozenset((t.id, other)) for t in map.territories for other in t.neighbors}
    console.print(Text.assemble((map.name, "bold green"), " can be played."))
    console.print(
        Text(
            f"Territories: {len(map.territories)}, links: {len(links)}, bonuses: {len(map.bonuses)}"
        )
    )
    for remark in remarks(map):
        console.print(Text(remark, "yellow"))

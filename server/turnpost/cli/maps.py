"""`turnpost map`: try a map file before uploading it."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.cli.client.terminal import out, plain, say
from turnpost.engine import Problem, Refusal
from turnpost.service.games import materials

app = typer.Typer(help="Work with map files.", no_args_is_help=True)


@app.command()
def check(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    outlines: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The map's outlines.")
    ] = None,
) -> None:
    """Say what a map holds, or why the server would refuse it."""
    data = _read(file)
    problems: list[Problem] = []
    for _, source in materials.sources("map"):
        if outlines and not source.outlines_file:
            continue
        try:
            map = source.read(data)
            map = source.add_outlines(map, _read(outlines)) if outlines else map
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


def _read(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(materials.MAX_BYTES + 1)

"""`turnpost judge`: install outside programs that work out turns, and try them. No database."""

import asyncio
import json
import shutil
import tempfile
from contextlib import suppress
from importlib import resources
from pathlib import Path
from string import Template
from typing import Annotated, Any

import typer

from turnpost import judges
from turnpost.cli.running import fail, printable
from turnpost.engine import Refusal, decode
from turnpost.engine.words import count_of, in_bytes
from turnpost.judges.definition import ADAPTERS, NAME
from turnpost.judges.folder import TEXT_ORDERS
from turnpost.judges.rehearsal import Rehearsal, Sent
from turnpost.judges.running import trouble
from turnpost.settings import load_settings

SHOWN_LINES = 8

app = typer.Typer(help="Add and try the programs that judge games.", no_args_is_help=True)


@app.command()
def add(
    adapter: Annotated[str, typer.Argument(help=f"The game: {', '.join(ADAPTERS)}.")],
    program: Annotated[str, typer.Argument(help="The path of the game's own program.")],
    name: Annotated[str | None, typer.Option(help="Another name for the judge.")] = None,
    sandbox: Annotated[bool, typer.Option(help="Run it under bubblewrap.")] = True,
) -> None:
    """Write the file for a game that Turnpost has an adapter for."""
    settings, name = load_settings(), name or adapter
    if adapter not in ADAPTERS:
        fail(f"there is an adapter only for {', '.join(ADAPTERS)}; write NAME.toml for any other")
    if not NAME.fullmatch(name):
        fail("a judge's name has up to 64 letters, digits, dots, hyphens and underscores")
    found = shutil.which(Path(program).expanduser().absolute()) or shutil.which(program)
    if not found:
        fail(f"{program} isn't there, or can't be run")
    template = resources.files("turnpost.judges.adapters").joinpath(f"{adapter}.toml")
    text = Template(template.read_text("utf-8")).substitute(
        program=json.dumps(str(Path(found).resolve()), ensure_ascii=False),
        sandbox=json.dumps(sandbox),
    )
    file = settings.judges_folder / f"{name}.toml"
    try:
        if file.is_relative_to(settings.data_dir):
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and file.read_bytes() != text.encode():
            fail(f"{file} is there already; edit it, or choose another --name")
        file.write_bytes(text.encode())
    except OSError as error:
        fail(f"can't write {file}: {error.strerror}")
    typer.echo(f"Wrote {file}. Try it with: turnpost judge try {name}")
    if fault := asyncio.run(trouble(judges.find(file.parent, name), settings.private_paths)):
        typer.echo(f"It can't run yet: {fault}")


@app.command("list")
def list_judges() -> None:
    """List the judges, and say what is wrong with any."""
    settings = load_settings()
    folder, sound = settings.judges_folder, True
    files = sorted(folder.glob("*.toml"))
    if not files:
        typer.echo(f"There are no judges in {folder}.")
    for file in files:
        try:
            judge = judges.find(folder, file.stem)
        except judges.BadJudge as error:
            fault: str | None = str(error)
        else:
            fault = asyncio.run(trouble(judge, settings.private_paths))
        verdict = typer.style("FAILED", "red") if fault else typer.style("ok    ", "green")
        typer.echo(f"{verdict} {printable(f'{file.stem}: {fault or _summary(judge)}')}")
        sound = sound and not fault
    if not sound:
        raise typer.Exit(1)


def _summary(judge: judges.Judge) -> str:
    seats = " to ".join(map(str, sorted(set(judge.seats))))
    unguarded = "" if judge.sandbox else ", with no sandbox"
    return f"{judge.title}, for {seats} seats, orders as {judge.orders}{unguarded}"


@app.command("try")
def try_judge(
    name: str,
    seats: Annotated[int | None, typer.Option(help="How many seats play.")] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Choose a setting.")
    ] = None,
    orders: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Seat 0's orders; again for seat 1's."),
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(help="A new folder in which to keep the state and reports.")
    ] = None,
) -> None:
    """Make a scratch game, run a turn, and show what each seat would get."""
    settings = load_settings()
    try:
        judge = judges.find(settings.judges_folder, name)
        chosen = judge.choose(dict(_setting(judge, text) for text in setting or ()))
        sent = [_read(judge, path) for path in orders or ()]
        fewest, most = judge.seats
        count = max(fewest, min(2, most), len(sent)) if seats is None else seats
        if not fewest <= count <= most or count < len(sent):
            fail(f"{judge.title} takes {fewest} to {most} seats, each with one file of orders")
        if keep:
            keep.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            names = [f"Player {number}" for number in range(count)]
            game = Rehearsal(judge, names, chosen, keep or Path(scratch), settings.private_paths)
            asyncio.run(_rehearse(game, sent))
    except judges.Failed as error:
        _quote(error.output.splitlines())
        fail(str(error))
    except (judges.BadJudge, Refusal) as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")


def _setting(judge: judges.Judge, text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    if not isinstance(judge.settings.get(name), str):
        with suppress(ValueError):
            return name, json.loads(value)
    return name, value


def _read(judge: judges.Judge, path: Path) -> Sent:
    data = path.read_bytes()
    return (TEXT_ORDERS, decode(data).encode()) if judge.orders == "text" else (path.name, data)


async def _rehearse(game: Rehearsal, sent: list[Sent]) -> None:
    _show(game, "new", await game.play({}))
    accepted = {}
    for seat, orders in enumerate(sent):
        verdict = await game.check(seat, orders)
        typer.echo(f"check: seat {seat} is {'accepted' if verdict.accepted else 'refused'}")
        _quote(verdict.text.splitlines())
        if verdict.accepted:
            accepted[seat] = orders
    _show(game, "turn", await game.play(accepted))


def _show(game: Rehearsal, verb: str, left: judges.Leavings) -> None:
    size = sum(file.size for file in left.state.values())
    typer.secho(
        f"{verb}: {count_of(len(left.state), 'file')} of state, {in_bytes(size)}", bold=True
    )
    if result := left.result.model_dump(exclude_defaults=True):
        typer.echo(f"  result.json: {json.dumps(result, ensure_ascii=False)}")
    for seat, reports in enumerate(left.reports):
        typer.echo(f"  Seat {seat} gets{':' if reports else ' nothing.'}")
        for name, file in reports.items():
            typer.echo(f"    {name}, {in_bytes(file.size)}")
            with (game.folder_of(game.turn - 1) / f"reports/{seat}" / name).open("rb") as stream:
                start = stream.read(4096)
            if b"\0" not in start:
                lines = list(filter(str.strip, start.decode(errors="replace").splitlines()))
                _quote(lines[:SHOWN_LINES] + ["..."] * (len(lines) > SHOWN_LINES))


def _quote(lines: list[str]) -> None:
    for line in lines:
        typer.echo(f"      | {printable(line)}")

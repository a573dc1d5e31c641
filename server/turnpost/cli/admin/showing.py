"""Tables for the terminal. Every cell is `Text`, in which nothing counts as markup."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from turnpost.cli.running import printable
from turnpost.service.common.schemas import Page

T = TypeVar("T")

_PIPE_WIDTH = 10_000


def say(line: str) -> None:
    typer.echo(printable(line))


def table(page: Page[T], columns: Mapping[str, Callable[[T], Any]], if_empty: str) -> None:
    if not page.items:
        say(if_empty)
        return
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title in columns:
        # An id is there to be copied, so it stays in one piece.
        grid.add_column(title, overflow="fold", no_wrap=title == "Id")
    for item in page.items:
        grid.add_row(*(_cell(read(item)) for read in columns.values()))
    _print(grid)
    if page.next:
        say(f"There are more than these {len(page.items)}; raise --limit to see them.")


def facts(known: Mapping[str, Any]) -> None:
    """Those that are None are left out."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in known.items():
        if value is not None:
            grid.add_row(_cell(name), _cell(value))
    _print(grid)


def flags(**states: Any) -> list[str]:
    """The names of those that hold."""
    return [name.replace("_", " ") for name, holds in states.items() if holds]


def words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M} UTC"
        case list():
            return ", ".join(map(words, value))
        case _:
            return str(value)


def _cell(value: Any) -> Text:
    return Text(printable(words(value)))


def _print(grid: Table) -> None:
    console = Console()
    if console.is_terminal:
        console.print(grid)
        return
    # In a pipe each row is one line, for grep.
    console.width = _PIPE_WIDTH
    with console.capture() as captured:
        console.print(grid)
    for line in captured.get().splitlines():
        typer.echo(line.rstrip())

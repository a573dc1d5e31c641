"""What the player sees. Names and notes come from other people, so all of it is plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TransferSpeedColumn
from rich.text import Text

# Control characters, those that reverse the direction of text, and halves of a surrogate pair.
STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

out = Console(soft_wrap=True)
err = Console(soft_wrap=True, stderr=True)

Yes = Annotated[bool, typer.Option("--yes", help="Don't ask.")]


class Failure(Exception):
    """A command can't go on. It is shown as one line, with any problems listed under it."""

    def __init__(self, message: str, problems: Iterable[object] = ()) -> None:
        super().__init__(message)
        self.problems = [str(problem) for problem in problems]


def failure_of(error: Failure | OSError) -> Failure:
    if isinstance(error, Failure):
        return error
    place = f"{error.filename}: " if error.filename else ""
    return Failure(f"{place}{error.strerror or error}")


def plain(text: str, style: str = "") -> Text:
    """One line, in which nothing counts as markup or steers the terminal."""
    return Text(STEERING.sub("?", text), style)


def say(text: str, style: str = "") -> None:
    out.print(plain(text, style))


def section(heading: str, text: str) -> None:
    out.line()
    say(heading, "bold")
    for line in text.expandtabs().splitlines():
        say(line)


def confirm(question: str, yes: bool) -> None:
    if not (yes or typer.confirm(plain(question).plain)):
        raise Failure("nothing was changed")


def complain(failure: Failure) -> None:
    err.print(plain(f"turnpost: {failure}", "red"))
    for line in (line for problem in failure.problems for line in problem.split("\n")):
        err.print(plain(f"  {line}"))


@contextmanager
def progress_bar(name: str, size: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the size of each chunk."""
    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), DownloadColumn(), TransferSpeedColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bar:
        task = bar.add_task(plain(name).plain, total=size)
        yield lambda count: bar.advance(task, count)

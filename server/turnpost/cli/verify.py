"""`turnpost verify`: replay a finished game offline."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NoReturn, TypeVar

import typer

from turnpost.engine import verify as verifying
from turnpost.engine.problems import Refusal
from turnpost.engine.record import read_record

DIFFERS, UNREADABLE, CHAIN_ONLY = 1, 2, 3

T = TypeVar("T")


def verify(
    record: Annotated[Path, typer.Argument(help="A finished game's record.")],
    saves: Annotated[
        list[Path] | None, typer.Argument(help="Saves, or a judge's reports, that you kept.")
    ] = None,
) -> None:
    """Replay a finished game offline, and check it against your saves.

    Exits with 0 if all agrees, 1 if something differs, 2 if a file can't be read, and 3 if some
    steps were played under another version of the rules.
    """
    game = _read(record, read_record)
    digests = game.file_digests
    kept = [_read(path, verifying.read_save) for path in saves or () if digests is None]
    try:
        verdict = verifying.verify(game, kept)
    except verifying.Difference as difference:
        _stop(DIFFERS, f"Not verified. {difference}")
    except Refusal as refusal:
        _stop(UNREADABLE, f"{record}: {refusal}")
    if digests is not None:
        _check_files(digests, saves or [])
    elif verdict.chain_only:
        typer.echo(
            f"Partly verified. Nothing differs, but another version of the {game.rules} rules "
            f"played {_steps(verdict.chain_only)}, which only the chain could check."
        )
    else:
        typer.echo(f"Verified. The set-up and all {verdict.last_step} steps replay as recorded.")
    if digests is None:
        typer.echo(_about_saves(verdict))
    if verdict.chain_only:
        raise typer.Exit(CHAIN_ONLY)


def _check_files(digests: set[str], paths: list[Path]) -> None:
    """A judge's game has no saves, but a player may have kept reports and orders."""
    for path in paths:
        if _read(path, lambda data: hashlib.sha256(data).hexdigest()) not in digests:
            _stop(DIFFERS, f"Not verified. {path} is none of the record's reports or orders.")
    typer.echo(
        "Verified. The chain holds, and covers the digest of every file that went in to the judge "
        "or came out. The judge was not run again, so this doesn't show that it ruled rightly."
    )
    typer.echo("Your files are in the record." if paths else "No file of yours was compared.")


def _about_saves(verdict: verifying.Verdict) -> str:
    if verdict.vouched is None:
        return "With no saves, this shows only that the record agrees with itself."
    if verdict.vouched == verdict.last_step:
        return "Your saves agree, and vouch for the whole game."
    return f"Your saves agree, and vouch for the game up to step {verdict.vouched} only."


def _steps(steps: tuple[int, ...]) -> str:
    among = set(steps)
    firsts = [step for step in steps if step - 1 not in among]
    lasts = [step for step in steps if step + 1 not in among]
    runs = [str(a) if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]
    return ("step " if len(steps) == 1 else "steps ") + ", ".join(runs)


def _read(path: Path, read: Callable[[bytes], T]) -> T:
    try:
        return read(path.read_bytes())
    except OSError as error:
        _stop(UNREADABLE, f"{path}: {error.strerror}")
    except Refusal as refusal:
        _stop(UNREADABLE, f"{path}: {refusal}")


def _stop(code: int, message: str) -> NoReturn:
    # The files come from someone else, so nothing in them may steer the terminal.
    typer.echo("".join(c if c.isprintable() else "?" for c in message), err=code == UNREADABLE)
    raise typer.Exit(code)

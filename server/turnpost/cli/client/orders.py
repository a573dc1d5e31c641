"""`turnpost check` and `turnpost send`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import pydantic_core
import typer
from pydantic import Field, ValidationError

from turnpost.cli.client import positions, reports
from turnpost.cli.client.game import Game, Receipt, Step, find, step_to_play
from turnpost.cli.client.looking import GameOrSave, is_save
from turnpost.cli.client.positions import Position
from turnpost.cli.client.remote import Remote, sending_to
from turnpost.cli.client.terminal import Failure, err, plain, say
from turnpost.engine import Model, codec, decode, order_parsing
from turnpost.engine.order_parsing import ParsedOrders
from turnpost.engine.problems import problems_of

MAX_ORDERS_FILE = 2 * 1024 * 1024

# A bracket alone isn't enough: "[Winter league] turn 3" is the title of a list in text.
_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_AROUND_JSON = re.compile(r"^[ \t]*(#|//|```)[^\r\n]*", re.MULTILINE)

OrdersFile = Annotated[
    str, typer.Argument(help="Orders as text or JSON; - for the standard input.")
]
Draft = Annotated[bool, typer.Option("--draft", help="As a draft, which may be incomplete.")]


class OrderList(Model):
    """The API's body."""

    orders: list[Any]
    commit: bool = Field(True, strict=True)
    save_as: str | None = None


def check(
    save: Annotated[Path, typer.Argument(help="The save file of the move to play.")],
    orders: OrdersFile = "-",
    draft: Draft = False,
) -> None:
    """Check orders against a save file, with no server."""
    position, label = positions.in_file(save)
    if label.phase is None:
        raise Failure(f"{save} is of a game that is over")
    written = _load(orders)
    read = _checked(position, written, draft=draft or _is_draft(written))
    _tell_of_ignored([line for _, line in read.ignored])
    say(f"These orders are fine for {label.seat} in turn {label.turn} ({label.phase}):")
    for line in [position.rules.write(position.view, order) for order in read.orders] or ["pass"]:
        say(f"  {line}")


def send(
    game: GameOrSave,
    orders: OrdersFile = "-",
    draft: Draft = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check, and store nothing.")] = False,
    step: Step = None,
    save_as: Annotated[
        str | None, typer.Option(help="The name of the save that this move has mailed.")
    ] = None,
) -> None:
    """Send my orders. They replace any that I sent for that move."""
    remote = Remote.signed_in()
    found, step = _aim(remote, game, step)
    written = _load(orders) if found.parses_orders else _read(orders)
    draft, ignored = draft or _is_draft(written), []
    if isinstance(written, str) and (draft or save_as):
        # The server commits any text, and takes no name with it.
        position, _ = positions.on_server(remote, found, step)
        read = _checked(position, written, draft=draft)
        written = OrderList(orders=codec.show_orders(position.rules, read.orders))
        ignored = [line for _, line in read.ignored]
    with sending_to(step):
        receipt = remote.ask(
            Receipt,
            "PUT",
            f"{found.path}/steps/{step}/orders",
            params={"dry_run": dry_run},
            **_body(written, draft, save_as),
        )
    _tell_of_ignored(ignored + receipt.ignored)
    where = found.title_of(step)
    if dry_run:
        say(f"These orders are fine for {where}. Nothing was stored.")
    elif draft:
        say(f"Your draft for {where} is stored. It is not committed.")
    elif step < found.step:
        say(found.repeated("committed these orders"))
    else:
        say(f"Your orders for {where} are committed.")
    reports.show_answer(receipt)


def _aim(remote: Remote, typed: str, step: int | None) -> tuple[Game, int]:
    """A save names its own step, so orders written from it can't land in a later one."""
    if not is_save(typed):
        game = find(remote, typed)
        return game, step or step_to_play(game)
    _, label = positions.in_file(Path(typed))
    game = find(remote, label.game)
    if game.you != label.seat:
        raise Failure(f"{typed} is the save of {label.seat}, which isn't your seat")
    return game, step or label.step


def _load(name: str) -> str | OrderList:
    text = _read(name)
    bare = _AROUND_JSON.sub("", text)
    return _as_json(bare) if _JSON.match(bare) else text


def _read(name: str) -> str:
    if name == "-":
        if sys.stdin.isatty():
            err.print("Type one order a line, then Ctrl-D (on Windows, Ctrl-Z and Enter).")
        data = sys.stdin.buffer.read(MAX_ORDERS_FILE + 1)
    else:
        with Path(name).open("rb") as file:
            data = file.read(MAX_ORDERS_FILE + 1)
    if len(data) > MAX_ORDERS_FILE:
        raise Failure(f"a file of orders may have at most {MAX_ORDERS_FILE >> 20} MB")
    return decode(data)


def _as_json(text: str) -> OrderList:
    try:
        value = pydantic_core.from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Failure(f"the orders aren't valid JSON: {error}") from None
    try:
        return OrderList.model_validate({"orders": value} if isinstance(value, list) else value)
    except ValidationError as error:
        raise Failure("this JSON is not a list of orders:", problems_of(error)) from None


def _is_draft(written: str | OrderList) -> bool:
    return isinstance(written, OrderList) and not written.commit


def _checked(position: Position, written: str | OrderList, *, draft: bool) -> ParsedOrders:
    rules, view = position.rules, position.view
    if isinstance(written, str):
        read = order_parsing.read_text(rules, view, written)
    else:
        read = order_parsing.read_json(rules, written.orders)
    if problems := order_parsing.problems_with(rules, view, read, draft=draft):
        raise Failure("these orders would be refused:", problems)
    return read


def _body(written: str | OrderList, draft: bool, save_as: str | None) -> dict[str, Any]:
    if isinstance(written, str):
        return {"content": written, "headers": {"Content-Type": "text/plain; charset=utf-8"}}
    save_as = save_as or written.save_as
    return {"json": {"orders": written.orders, "commit": not draft, "save_as": save_as}}


def _tell_of_ignored(lines: list[str]) -> None:
    for line in lines:
        err.print(plain(f"Ignored, as it is no order: {line}", "yellow"))

"""A reply to the open step: an order list, or a save file with its note."""

import asyncio
import io
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from turnpost.engine import FileOrder, Problem, Refusal, order_parsing
from turnpost.engine.contract import Rules
from turnpost.engine.order_parsing import LineReader, ParsedOrders
from turnpost.engine.text import shorten
from turnpost.engine.words import in_bytes
from turnpost.mail.incoming import File, Incoming
from turnpost.service.common import Server
from turnpost.service.games import open_step, positions, runner
from turnpost.service.games.positions import Position
from turnpost.service.games.transaction import Transaction
from turnpost.service.inbox import acknowledge, unparsed_orders
from turnpost.service.inbox.mailed_messages import HIDDEN_MESSAGE
from turnpost.service.inbox.reply_text import ReplyText, history_of
from turnpost.service.inbox.sender import Reply
from turnpost.service.inbox.wrapped_orders import rejoin_wrapped_orders
from turnpost.service.outbox.letters.command_words import hides_message
from turnpost.service.outbox.letters.reply_outcome import ReplyOutcome, Verdict
from turnpost.service.turns import orders, uploads
from turnpost.store import game_files, order_lists
from turnpost.store.game import Seat

MAX_NOTE = 4000

# Nothing can undo the end of a game, and a lone "Winners!" is more likely a cheer.
_LONE_WORD = re.compile(r"[^ ;#/]*+(?:$| ?(?=[;#]|//);?)")


class NothingDone(Refusal):
    """The list may be sound, if there is one, and yet it isn't stored."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__()
        self.verdict = verdict


class Move:
    """`prepare` does the slow part with no lock held, and `store` the rest under it."""

    def __init__(self, server: Server, reply: Reply, seat: Seat, began: bool = False) -> None:
        self._server, self._reply, self._seat = server, reply, seat
        self._game, self._incoming = reply.game, reply.incoming
        self._lines: list[str] = []
        self._file_id: str | None = None
        self._receipt = ReplyOutcome(
            "refused", reply.game.step, winmail=reply.incoming.has_winmail, began=began
        )

    async def prepare(self) -> None:
        game, seat = self._game, self._seat
        if open_step.must_begin(game, seat):
            raise NothingDone("not_begun")
        orders.require_to_act(game, seat, game.step)
        position = await positions.latest(self._server, game)
        self._history = await history_of(self._server, game, seat)
        if not position.rules.parses_orders:
            await self._prepare_unparsed(position)
        elif game.phase and game.phase.takes_file:
            await self._prepare_file(position)
        else:
            self._checked = await orders.check(self._server, position, seat.number, self._read)

    async def store(self, tx: Transaction, seat: Seat) -> ReplyOutcome:
        step, phase, written = self._game.step, self._game.phase, self._reply.written_at
        arrived = self._reply.message.arrived_at
        dated = replace(self._checked.stored, written_at=written, committed_at=arrived)
        checked = replace(self._checked, stored=dated)
        if self._file_id:
            stored = await uploads.publish(tx, seat, step, self._file_id, checked)
        else:
            stored, _ = await orders.store(tx, seat, step, checked, commit=True)
        # Under the lock, since a commit that replaces another leaves the version as it is.
        await tx.connection()
        earlier = await order_lists.of_seat(tx.db, tx.game.id, step, seat.number)
        if self._reply.was_written_before(earlier):
            raise NothingDone("overtaken")
        if written and stored == earlier:
            order_lists.put(tx, step, replace(stored, written_at=written))
        return replace(
            self._receipt,
            verdict="accepted",
            answer=checked.answer,
            alone=phase is not None and len(phase.actors) == 1,
            closed_the_step=tx.game.closed,
        )

    def refused(self, error: Exception) -> ReplyOutcome:
        if isinstance(error, NothingDone):
            return replace(self._receipt, verdict=error.verdict)
        if isinstance(error, Refusal):
            return replace(self._receipt, problems=[self._explain(p) for p in error.problems])
        return replace(self._receipt, verdict="not_now", cause=str(error))

    async def discard_unpublished(self) -> None:
        if self._file_id:
            await game_files.discard(self._server.db, self._file_id)

    def _read(self, rules: Rules, view: Any) -> ParsedOrders:
        incoming = self._incoming
        text = ReplyText(rules, view, incoming, self._history)
        self._lines = rejoin_wrapped_orders(incoming.typed, text.reader.parse_whole)
        read = order_parsing.read_lines(rules, view, self._lines, text.reader)
        attached = order_parsing.read_lines(rules, view, incoming.attached_lines, text.reader)
        misplaced, untyped = text.untyped()
        ignored = [line for _, line in read.ignored + attached.ignored] + untyped
        ignored += [f"(the file {file.name})" for file in incoming.files if not file.is_text]
        self._receipt.ignored = acknowledge.brief(ignored)
        if not (read.is_blank or attached.is_blank) and not _same(read, attached):
            both = "there are orders both in your text and in an attached file; send one list"
            raise Refusal(Problem("two_lists", both))
        if read.is_blank and attached.is_blank and not misplaced:
            if self._reply.says("begin"):
                raise NothingDone("begun" if self._receipt.began else "begun_before")
            raise NothingDone("no_orders")
        if read.is_blank:
            read, self._lines = attached, list(incoming.attached_lines)
        read.problems += misplaced
        self._understand(rules, view, read)
        return read

    async def _prepare_file(self, position: Position) -> None:
        if (sent := _only_file(self._incoming)) is None:
            await self._prepare_without_file(position)
            return
        rules = position.rules
        view = await runner.in_place(self._server, position.view, self._seat.number)
        note = await runner.in_place(self._server, self._read_note, rules, view)
        data = io.BytesIO(sent.data)
        order = await asyncio.to_thread(uploads.describe, self._server, data, sent.name, note)
        order = await uploads.examine(self._server, position, self._seat, order, data)
        self._checked = await uploads.check(self._server, position, self._seat, order, self._lines)
        await runner.in_place(self._server, self._understand, rules, view, self._checked.parsed)
        self._receipt.file, self._receipt.note = (
            f"{order.name} ({in_bytes(order.size)})",
            order.note,
        )
        self._file_id = await uploads.stage(
            self._server, self._game, self._game.step, self._checked, data
        )

    async def _prepare_without_file(self, position: Position) -> None:
        """The rules may take some orders alone. With any others, the file was forgotten."""
        receipt, seat = replace(self._receipt), self._seat.number
        try:
            self._checked = await orders.check(self._server, position, seat, self._read)
        except Refusal:
            self._receipt = receipt
            raise NothingDone("no_file") from None

    async def _prepare_unparsed(self, position: Position) -> None:
        server, game, seat, receipt = self._server, self._game, self._seat, self._receipt
        sent, takes_file = _only_file(self._incoming), game.phase and game.phase.takes_file
        left_out = unparsed_orders.left_out(self._incoming, with_typed=bool(sent or takes_file))
        receipt.ignored = acknowledge.brief(left_out)
        if sent is None:
            if takes_file or not (text := unparsed_orders.typed_orders(self._incoming)):
                raise NothingDone("no_file" if takes_file else "no_orders")
            receipt.understood = acknowledge.brief(text.splitlines())
            await self._prepare_text(position, text)
            return
        data = io.BytesIO(sent.data)
        order = await asyncio.to_thread(uploads.describe, server, data, sent.name, "")
        receipt.file = f"{order.name} ({in_bytes(order.size)})"
        if not takes_file:
            await self._prepare_text(position, await uploads.text_of(data, order))
            return
        checked = await uploads.check(server, position, seat, order, ())
        self._checked = await orders.ask_judge(server, game, checked, data)
        self._file_id = await uploads.stage(server, game, game.step, checked, data)

    async def _prepare_text(self, position: Position, text: str) -> None:
        reader = partial(order_parsing.read_text, text=text)
        checked = await orders.check(self._server, position, self._seat.number, reader)
        self._checked = await orders.ask_judge(self._server, self._game, checked)

    def _read_note(self, rules: Rules, view: Any) -> str:
        """Keeps the lines that are orders, and gives the rest."""
        text = ReplyText(rules, view, self._incoming, self._history)
        misplaced, untyped = text.untyped()
        self._receipt.ignored = acknowledge.brief(untyped)
        if misplaced:
            raise Refusal(*misplaced)
        self._lines, note = _orders_and_note(text.reader, self._incoming)
        if any(hides_message(line, self._reply.game.names) for line in note.splitlines()):
            cause = f"every seat would read your note, but {HIDDEN_MESSAGE}"
            raise Refusal(Problem("message_in_note", cause))
        return note

    def _understand(self, rules: Rules, view: Any, read: ParsedOrders) -> None:
        typed = [order for order in read.orders if not isinstance(order, FileOrder)]
        self._receipt.understood = [rules.write(view, order) for order in typed]

    def _explain(self, problem: Problem) -> tuple[str, str]:
        """A line's number would say little, since quotes aren't counted."""
        line = order_parsing.tidy(self._lines[problem.line - 1]) if problem.line else ""
        return shorten(line, acknowledge.MAX_LINE), problem.message


def _only_file(incoming: Incoming) -> File | None:
    if len(sent := incoming.files) > 1:
        names = ", ".join(shorten(file.name) for file in sent)
        raise Refusal(Problem("several_files", f"attach one file only; these came: {names}"))
    return sent[0] if sent else None


def _same(one: ParsedOrders, other: ParsedOrders) -> bool:
    return one.orders == other.orders and not (one.problems or other.problems)


def _orders_and_note(reader: LineReader, incoming: Incoming) -> tuple[list[str], str]:
    def parse(line: str) -> Any:
        return None if _LONE_WORD.match(line) else reader.parse_whole(line)

    def is_note(line: str) -> bool:
        if lone := _LONE_WORD.match(line):
            return not reader.holds_order(line[lone.end() :].strip())
        return not reader.holds_order(line)

    def chat(lines: Iterable[str]) -> list[str]:
        return [line for line in lines if is_note(order_parsing.tidy(line))]

    given = [line for line in rejoin_wrapped_orders(incoming.typed, parse) if not chat([line])]
    talk = chat(rejoin_wrapped_orders(incoming.unsigned, parse))
    note = re.sub(r"\n{3,}", "\n\n", "\n".join(talk))
    return given, shorten(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", note).strip(), MAX_NOTE)

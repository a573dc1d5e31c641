"""The checks after a run: the ledger against the database, the records and the mail that came."""

import hashlib
import random
from collections import Counter
from datetime import datetime

from sqlalchemy import select

from tests.harness.processes import ADMIN_TOKEN
from tests.soak import audit_cups, audit_mail
from turnpost.engine import FileOrder, codec
from turnpost.engine.inputs import Leave, Orders
from turnpost.engine.record import read_record
from turnpost.engine.replay import rules_of
from turnpost.engine.verify import Difference, read_save, verify
from turnpost.service.common.clock import span
from turnpost.store import entries, games, order_lists, tables

TRACEBACK = "Traceback (most recent"
SLACK_SECONDS = 1
"""An outage reaches each process a moment after the harness notes its start."""


async def check(stage, client, database):
    ledger = stage.ledger
    async with database.read() as connection:
        post = await audit_mail.Post.collect(connection, stage.smtp, ledger)
        ids = await connection.scalars(select(tables.games.c.id))
        found = [await games.load(connection, game_id) for game_id in ids]
        stored = {game.id: game for game in found if not audit_cups.was_cancelled(game)}
        cancelled = {game.id for game in found} - stored.keys()
        ledger.count["games cancelled by a withdrawal"] += len(cancelled)
        for game_id in stored.keys() ^ (ledger.games.keys() - cancelled):
            ledger.find("games", f"game {game_id} is {'extra' if game_id in stored else 'missing'}")
        for game_id in sorted(stored.keys() & ledger.games.keys()):
            await _GameAudit(ledger, database, stored[game_id]).run(client, post)
        for alert in await connection.scalars(select(tables.alerts.c.text)):
            ledger.find("alerts", alert)
        if stage.disk:
            verdict = (await connection.exec_driver_sql("PRAGMA integrity_check")).scalar()
            if verdict != "ok":
                ledger.find("database", verdict)
    await audit_cups.check(ledger, client, database)
    for node in stage.nodes:
        log = node.log.read_text(errors="replace")
        if (first := log.find(TRACEBACK)) >= 0:
            # It is quoted, since the logs of a run in CI are gone when its report is read.
            quoted = log[max(0, first - 300) : first + 20_000]
            ledger.find("logs", f"{node.log} has {log.count(TRACEBACK)} tracebacks:\n{quoted}")


class _GameAudit:
    def __init__(self, ledger, database, game):
        self._ledger, self._db, self._game = ledger, database, game
        self._kind = ledger.games[game.id]

    async def run(self, client, post):
        game = self._game
        self._journal = await entries.whole(self._db, game.id)
        self._ledger.count["games"] += 1
        await self._receipts_are_stored()
        self._steps_resolved_once()
        await self._no_turn_lost(post)
        if game.status != "finished":
            self._find("stuck", await self._why_stuck())
            return
        answer = await client.ask(random.Random(), ADMIN_TOKEN, "GET", f"/games/{game.id}/record")
        record = read_record(answer.content)
        rules = rules_of(record, record.seats)
        await self._receipts_were_played(rules)
        post.check(game, self._journal, rules)
        self._verifies(record, [] if rules.passes_files else post.attachments(game))

    async def _receipts_are_stored(self):
        game = self._game
        for receipt in self._ledger.receipts[game.id]:
            seat = game.names.index(receipt.seat)
            row = await order_lists.of_seat(self._db, game.id, receipt.step, seat)
            promised = receipt.digest, datetime.fromisoformat(receipt.committed_at)
            if row is None or (row.digest, row.committed_at) != promised:
                self._find("receipts", f"{receipt} isn't in the database")

    def _steps_resolved_once(self):
        resolved = Counter(entry.step for entry in self._journal if entry.opens)
        self._ledger.count["steps"] += max(0, len(resolved) - 1)
        numbers = [entry.number for entry in self._journal]
        if resolved != Counter(range(self._game.step)) or numbers != list(range(len(numbers))):
            self._find("steps", f"at step {self._game.step}, it has resolved {dict(resolved)}")

    async def _receipts_were_played(self, rules):
        played = {
            (entry.step, self._game.names[one.seat]): await self._digest(rules, one.orders)
            for entry in self._journal
            if isinstance(entry.input, Orders)
            for one in entry.input.lists
            if one.source == "player"
        }
        receipts = self._ledger.receipts[self._game.id]
        sent = {(one.step, one.seat): one.as_played or one.digest for one in receipts}
        if reply := self._ledger.replies.get(self._game.id):
            seat, digest = reply
            self._ledger.count["replies"] += 1
            if played.pop((1, seat), None) != digest:
                self._find("replies", f"{seat}'s reply lay in the mailbox, but wasn't played")
        # Booting the sleeper ends its game, and the open step with it.
        cut_short = {entry.step for entry in self._journal if isinstance(entry.input, Leave)}
        for step, seat in sorted(sent.keys() | played.keys()):
            if step not in cut_short and sent.get((step, seat)) != played.get((step, seat)):
                self._find("steps", f"step {step} didn't play what {seat} has a receipt for")

    async def _digest(self, rules, stored):
        orders = codec.load_orders(rules, stored)
        if not (orders and isinstance(orders[0], FileOrder)):
            return codec.orders_digest(rules, orders)
        if self._game.rules == "judge":
            return orders[0].digest
        files, chunks = tables.files.c, tables.file_chunks.c
        same = files.game_id == self._game.id, files.digest == orders[0].digest
        file_id = await self._db.value(select(files.id).where(*same, files.state == "published"))
        data = select(chunks.data).where(chunks.file_id == file_id).order_by(chunks.number)
        self._ledger.count["uploads"] += 1
        return hashlib.sha256(b"".join(row.data for row in await self._db.rows(data))).hexdigest()

    async def _no_turn_lost(self, post):
        """A seat that timed out had its whole limit after it was told, outages not counted."""
        columns = tables.entries.c
        query = select(columns.number, columns.created_at).where(columns.game_id == self._game.id)
        times = {number: at.timestamp() for number, at in await self._db.rows(query)}
        opened = {entry.opens: times[entry.number] for entry in self._journal}
        for entry in filter(self._is_a_timeout, self._journal):
            start, end = opened[entry.step], times[entry.number]
            away = _overlap(self._ledger.outages, start, end)
            self._ledger.count["timeouts"] += 1
            self._ledger.count["timeouts put off by an outage"] += away > 0
            length = (self._kind.clock or {}).get("limit")
            limit = span(length).total_seconds() if length else None
            if limit is None or end - start - away < limit - SLACK_SECONDS:
                had = f"{end - start - away:.1f} s of {limit}, with {away:.1f} s of outage"
                self._find("clocks", f"step {entry.step} timed out after {had}")
            for seat in self._late_seats(entry) if limit else ():
                fetched = self._ledger.fetched.get((self._game.id, entry.step, seat.name), end)
                told = min([fetched, *post.arrivals(self._game, seat, entry.step, end)])
                self._ledger.count["timeouts put off by mail"] += told - start > SLACK_SECONDS
                if end - told - _overlap(self._ledger.outages, told, end) < limit - SLACK_SECONDS:
                    had = f"{end - told:.1f} s after it was told"
                    self._find("told", f"{seat.name} missed step {entry.step} {had}")

    def _late_seats(self, entry):
        if isinstance(entry.input, Leave):
            return [self._game.seats[entry.input.seat]]
        played = {one.seat for one in getattr(entry.input, "lists", ()) if one.source == "player"}
        return [seat for seat in self._game.seats if not (seat.bot or seat.number in played)]

    def _is_a_timeout(self, entry):
        seats, given = self._game.seats, entry.input
        lists = given.lists if isinstance(given, Orders) else ()
        stood_in = any(one.source != "player" and not seats[one.seat].bot for one in lists)
        return stood_in or any(event.kind in {"timeout", "boot"} for event in entry.events)

    def _verifies(self, record, mailed):
        saves = {*self._ledger.saves[self._game.id], *mailed}
        self._ledger.count["saves verified"] += len(saves)
        try:
            verify(record, map(read_save, saves))
        except Difference as difference:
            self._find("records", str(difference))

    async def _why_stuck(self):
        game = self._game
        if game.phase is None:
            return f"it never started, with seats {[seat.status for seat in game.seats]}"
        if game.closed:
            return f"step {game.step} closed, but was never resolved"
        lists = await order_lists.of_step(self._db, game.id, game.step)
        if awaited := [game.names[n] for n in game.phase.actors if n not in lists]:
            return f"step {game.step} still waits for {awaited}, until {game.deadline}"
        return f"every seat committed in step {game.step}, but it never closed"

    def _find(self, check, text):
        self._ledger.find(check, f"game {self._game.id} ({self._kind.name}): {text}")


def _overlap(outages, start, end):
    """The seconds from `start` to `end` that fall in any outage. Outages may overlap."""
    total = 0
    for began, ended in sorted(outages):
        if (seconds := min(ended, end) - max(began, start)) > 0:
            total, start = total + seconds, min(ended, end)
    return total

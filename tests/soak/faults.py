"""What is done to the server. Each fault undoes itself, and counts only if it struck."""

import asyncio
import time
from contextlib import suppress

from tests.harness.club import Mail
from tests.harness.post import bounce_of, reply_to
from tests.harness.processes import ADMIN_TOKEN, until
from tests.mail.smtp_server import PROVIDERS_REFUSALS
from tests.soak.line import COMMIT
from tests.soak.players import address

OUTAGE_SECONDS = 10
"""Longer than a sleeper's clock, and than the shortest gap that clocks are given back."""
TRAP_SECONDS = 4


class Faults:
    """Those of one lane, which strike one after another. Lanes run side by side."""

    def __init__(self, stage, client, dice, start_a_clock, longest):
        self._stage, self._dice, self._count = stage, dice, stage.ledger.count
        self._client, self._start_a_clock, self._longest = client, start_a_clock, longest

    # Processes

    async def kill(self):
        self._kill(await self._victim())

    async def kill_at_commit(self):
        node, when = await self._victim(), self._dice.choice(["before", "after"])
        line = self._stage.database_lines[node]
        if await line.cut_at(COMMIT, when, within=TRAP_SECONDS, then=lambda: self._kill(node)):
            self._count["kills at a commit"] += 1

    async def kill_all(self):
        nodes = self._stage.nodes
        await self._start_a_clock()
        self._stage.kept_down.update(nodes)
        for node in nodes:
            self._kill(node)
        began = time.time()
        await asyncio.sleep(OUTAGE_SECONDS)
        still_down_at = time.time()
        self._stage.kept_down.clear()

        async def a_worker_is_back():
            nonlocal still_down_at
            looked_at = time.time()
            back = any([await node.is_up() for node in nodes if not node.serves])
            still_down_at = still_down_at if back else looked_at
            return back

        await until(a_worker_is_back, 300)
        self._note_outage("outages of every process", began, still_down_at)

    # The database

    async def restart_postgres(self):
        cluster = self._stage.cluster
        await _to_its_end(cluster.stop, self._dice.choice(["immediate", "immediate", "fast"]))
        await asyncio.sleep(self._dice.uniform(0, 1))
        await _to_its_end(cluster.start)
        self._count["Postgres restarts"] += 1

    async def hang_database(self):
        lines = self._stage.database_lines.values()
        await self._start_a_clock()
        for line in lines:
            line.hang()
        began = time.time()
        await asyncio.sleep(max(OUTAGE_SECONDS, self._a_while()))
        self._note_outage("database hangs", began, time.time())
        for line in lines:
            line.flow()

    async def drop_database_connections(self):
        self._database_line().drop()
        self._count["drops of a process's database connections"] += 1

    async def cut_commits(self):
        async def cut(line):
            when = self._dice.choice(["before", "halfway", "after", "after"])
            struck = await line.cut_at(COMMIT, when, within=TRAP_SECONDS / 2)
            self._count["commits cut"] += struck

        await asyncio.gather(*map(cut, self._stage.database_lines.values()))

    async def strand_a_commit(self):
        """As when a machine loses power: Postgres is left holding the transaction's locks."""
        struck = await self._database_line().cut_at(COMMIT, "strand", within=TRAP_SECONDS)
        self._count["commits stranded"] += struck

    async def fill_disk(self):
        """SQLite goes on while its log has room. The outage starts when not one page fits."""
        disk, began = self._stage.disk, None

        async def nothing_has_fitted_for_long():
            nonlocal began
            disk.fill()
            fits = await asyncio.to_thread(disk.database_takes_pages)
            began = None if fits else began or time.time()
            return began and time.time() - began > OUTAGE_SECONDS

        await self._start_a_clock()
        await until(nothing_has_fitted_for_long, 600)
        self._note_outage("full disks", began, time.time())
        disk.free()

    # Clients

    async def drop_clients(self):
        self._dice.choice(self._stage.client_lines).drop()
        self._count["drops of a process's clients"] += 1

    async def cut_a_move(self):
        line = self._dice.choice(self._stage.client_lines)
        marker, when = self._dice.choice([(b'{"orders"', "halfway"), (b"PUT /", "after")])
        self._count["moves cut"] += await line.cut_at(marker, when, within=TRAP_SECONDS)

    # Mail

    async def stall_mail(self):
        self._stage.smtp.stall(self._dice.choice(["MAIL", "RCPT", "DATA", "DATA"]))
        await self._mail_misbehaves("mail stalls")

    async def refuse_mail(self):
        refusals = [
            ("MAIL", "421 4.3.2 Shutting down"),
            ("MAIL", "550 5.4.5 Daily sending quota exceeded"),
            ("RCPT", "450 4.2.0 Greylisted"),
            *PROVIDERS_REFUSALS,
        ]
        self._stage.smtp.answer(*self._dice.choice(refusals))
        await self._mail_misbehaves("spells of refused mail")

    async def refuse_mail_past_a_deadline(self):
        self._stage.smtp.answer(*self._dice.choice(PROVIDERS_REFUSALS))
        await self._start_a_clock()
        await asyncio.sleep(OUTAGE_SECONDS)
        self._stage.smtp.behave()
        self._count["spells of refused mail past a deadline"] += 1

    async def bounce_mail(self):
        """A sleeper's turn mail comes back, with the blame on its sender."""
        # Under the other faults that mail may take long to go, so this lane doesn't wait for it.
        await self._start_a_clock(self._bounce_its_turn_mail)

    async def _bounce_its_turn_mail(self, table):
        async def ask(method, path, **options):
            path = f"/admin/mail/{path}"
            return (await self._client.ask(self._dice, ADMIN_TOKEN, method, path, **options)).json()

        async def it_has_been_read():
            return not (await ask("GET", "inbox", params={"state": "queued"}))["items"]

        mail = await self._turn_mail(table)
        await ask("POST", "inbound", content=bounce_of(mail, status="5.7.26 Not authenticated"))
        await until(it_has_been_read, 600)
        key = mail.message["Message-ID"].strip("<>").partition("@")[0]
        self._stage.ledger.bounced[key] = table.name, time.time()
        self._count["bounces"] += 1

    async def stop_mail(self):
        await _to_its_end(self._stage.smtp.stop)
        await asyncio.sleep(self._a_while())
        await _to_its_end(self._stage.smtp.start)
        self._count["mail server stops"] += 1

    async def stop_mailbox(self):
        """A reply lies in the mailbox, which can't be read until its deadline has passed."""
        if self._stage.dovecot.is_running:
            await _to_its_end(self._stage.dovecot.stop)
            await self._start_a_clock(self._reply_and_start_mailbox)

    async def _reply_and_start_mailbox(self, table):
        dovecot, mail = self._stage.dovecot, await self._turn_mail(table)
        dovecot.leave_in_maildir(reply_to(mail, await table.first_list_as_text()))
        await asyncio.sleep(OUTAGE_SECONDS)
        await _to_its_end(dovecot.start)
        self._count["mailbox stops past a deadline"] += 1

    async def _turn_mail(self, table):
        def it_has_gone():
            theirs = self._stage.smtp.to(address(table.first_seat))
            return [one for one in theirs if one["Subject"].startswith(f"[{table.name}] Your move")]

        return Mail((await until(it_has_gone, 600))[0].envelope.raw)

    async def _mail_misbehaves(self, name):
        await asyncio.sleep(self._a_while())
        self._stage.smtp.behave()
        self._count[name] += 1

    def _a_while(self):
        """Mostly short, but sometimes past the server's time-outs."""
        return self._longest if self._dice.random() < 0.15 else self._dice.uniform(1, 4)

    def _database_line(self):
        return self._dice.choice(list(self._stage.database_lines.values()))

    async def _victim(self):
        nodes = self._dice.sample(self._stage.nodes, len(self._stage.nodes))

        async def a_process_is_up():
            return [node for node in nodes if await node.is_up()]

        return (await until(a_process_is_up, 300))[0]

    def _kill(self, node):
        if node.process.is_alive():
            node.process.kill()
            self._count["kills"] += 1

    def _note_outage(self, name, began, ended):
        self._stage.ledger.outages.append((began, ended))
        self._count[name] += 1


async def _to_its_end(work, *arguments):
    """Even if the run is interrupted, so that no server comes up behind the clearing away."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *arguments))
    try:
        await asyncio.shield(running)
    finally:
        with suppress(Exception):
            await running


KILLS = [Faults.kill, Faults.kill_at_commit]
DATABASE = [
    Faults.restart_postgres,
    Faults.drop_database_connections,
    Faults.cut_commits,
    Faults.strand_a_commit,
]
CLIENTS = [Faults.drop_clients, Faults.cut_a_move, Faults.cut_a_move]
MAIL = [
    Faults.stall_mail,
    Faults.refuse_mail,
    Faults.refuse_mail_past_a_deadline,
    Faults.bounce_mail,
    Faults.stop_mail,
    Faults.stop_mailbox,
]

"""All that a run is played on: a database, mail servers, four processes and the lines between."""

import asyncio
import shutil
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import urlsplit

from tests.harness import judges
from tests.harness.post import ADDRESS
from tests.harness.postgres import Cluster
from tests.harness.processes import until
from tests.mail.dovecot import Dovecot
from tests.mail.smtp_server import SmtpServer
from tests.soak.disk import SmallDisk
from tests.soak.line import Line
from tests.soak.node import Node

NAMES = {"api-1": True, "api-2": True, "worker-1": False, "worker-2": False}
REFUSALS_TO_START = ("can't reach the database", "can't open the database", "can't listen on")


class Stage:
    def __init__(self, ledger):
        self.ledger = ledger
        self.cluster = self.disk = self.smtp = self.dovecot = self.database_url = None
        self.nodes = []
        self.database_lines = {}
        """Each process has its own, on Postgres."""
        self.client_lines = []
        self.kept_down = set()

    async def all_up(self):
        return all([await node.is_up() for node in self.nodes])

    async def supervise(self):
        """Start whatever has ended, as a service manager would."""
        while True:
            await asyncio.sleep(0.1)
            for node in self.nodes:
                if node in self.kept_down or node.process.is_alive():
                    continue
                code, last_words = node.process.exitcode, node.output[-400:]
                if code == 1 and any(cause in last_words for cause in REFUSALS_TO_START):
                    self.ledger.count["starts refused for want of the database"] += 1
                    await asyncio.sleep(0.5)
                elif code != -signal.SIGKILL:
                    self.ledger.find("crash", f"{node.name} ended with {code}: {last_words}")
                if node not in self.kept_down:
                    node.launch()


@asynccontextmanager
async def open_stage(folder, ledger, patches, *, full_disk):
    stage = Stage(ledger)
    judges.install(folder / "data", sandbox=bool(shutil.which("bwrap")))
    async with AsyncExitStack() as stack:
        stage.smtp = stack.enter_context(SmtpServer())
        stage.dovecot = stack.enter_context(Dovecot())
        settings = {"smtp_url": stage.smtp.url, "mail_from": ADDRESS, "reply_address": ADDRESS}
        settings |= {"imap_url": stage.dovecot.url, "imap_poll_seconds": 1}
        if full_disk:
            stage.disk = stack.enter_context(SmallDisk(folder / "disk"))
            stage.database_url = f"sqlite:///{stage.disk.database}"
            settings["extra_env"] = {"TMPDIR": str(stage.disk.path)}
        else:
            stage.cluster = Cluster(durable=True)
            stack.callback(stage.cluster.remove)
            stage.database_url = stage.cluster.start().new_database()
        for name, serves in NAMES.items():
            url, line = stage.database_url, None
            if stage.cluster:
                line = await stack.enter_async_context(Line(stage.cluster.port))
                url = through(line, url)
            node = Node(folder, name, serves=serves, patches=patches, database_url=url, **settings)
            stage.nodes.append(await stack.enter_async_context(node))
            if line:
                stage.database_lines[node] = line
            if serves:
                stage.client_lines.append(await stack.enter_async_context(Line(node.port)))
        stack.callback(asyncio.create_task(stage.supervise()).cancel)
        await until(stage.all_up, 300)
        yield stage


def through(line, database_url):
    return database_url.replace(f":{urlsplit(database_url).port}/", f":{line.port}/")

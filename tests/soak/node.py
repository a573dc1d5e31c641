"""One `turnpost serve --no-worker` or `turnpost worker` process, which can be started again.

Each is forked from a process that has only imported the product, since hundreds of starts would
otherwise spend most of a run on imports.
"""

import asyncio
import multiprocessing
import os
import sys

from tests.harness.processes import environment, free_port, until

_forking = multiprocessing.get_context("forkserver")
_forking.set_forkserver_preload(["turnpost.cli.server_commands", "tests.harness.processes"])


class Node:
    def __init__(self, folder, name, *, serves, patches=(), extra_env=None, **settings):
        self.name, self.serves, self.port = name, serves, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"{name}.log"
        self.process = None
        arguments = ["serve", "--no-worker", "--port", str(self.port)] if serves else ["worker"]
        variables = environment(folder, **settings) | (extra_env or {})
        self._how = arguments, variables, self.log, patches

    def launch(self):
        self.log.touch()
        self._logged_before = self.log.stat().st_size
        self.process = _forking.Process(target=_run, args=self._how, daemon=True)
        self.process.start()

    @property
    def output(self):
        """Since the last launch."""
        with self.log.open(errors="replace") as log:
            log.seek(self._logged_before)
            return log.read()

    async def is_up(self):
        if not self.process.is_alive():
            return False
        if not self.serves:
            return "worker is running" in self.output
        try:
            _, writer = await asyncio.open_connection("127.0.0.1", self.port)
        except OSError:
            return False
        writer.close()
        return True

    async def has_ended(self):
        return not self.process.is_alive()

    async def __aenter__(self):
        self.launch()
        return self

    async def __aexit__(self, *error):
        self.process.kill()
        await until(self.has_ended)


def _run(arguments, variables, log, patches):
    from turnpost.cli import main

    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(variables)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    for patch in patches:
        patch()
    sys.argv = ["turnpost", *arguments]
    main()

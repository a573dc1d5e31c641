"""Play many games while the server is killed and cut off, then check that nothing was lost."""

import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from tests.soak import run
from tests.soak.patches import SABOTAGE


def chosen_plan():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--short", action="store_true", help="the run that the tests make")
    mode.add_argument("--full-disk", action="store_true", help="SQLite on a tmpfs that fills up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, help="go on until there have been this many")
    parser.add_argument("--sabotage", choices=SABOTAGE, help="break this, so that the run fails")
    given = parser.parse_args()
    plan = run.SHORT if given.short else run.FULL_DISK if given.full_disk else run.LONG
    patches = [*plan.patches, *([SABOTAGE[given.sabotage]] if given.sabotage else [])]
    kills = plan.kills if given.kills is None else given.kills
    return replace(plan, seed=given.seed, kills=kills, patches=patches)


async def interruptible(work):
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    return await work


plan, began = chosen_plan(), time.monotonic()
folder = Path(tempfile.mkdtemp(prefix="turnpost-soak-"))
print(f"Seed {plan.seed}, at least {plan.kills} kills. Logs are in {folder}, and stay if it fails.")
sys.stdout.flush()
try:
    ledger = asyncio.run(interruptible(run.soak(plan, folder)))
except (KeyboardInterrupt, asyncio.CancelledError):
    shutil.rmtree(folder)
    sys.exit("Interrupted.")
print(f"{time.monotonic() - began:8.0f}  seconds\n{ledger.report()}")
if ledger.findings:
    sys.exit(1)
shutil.rmtree(folder)

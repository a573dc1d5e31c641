"""Turnpost's benchmarks. docs/performance.md has the method."""

import argparse
import asyncio
import signal
import sys
import time
import traceback

import uvloop

from bench.cases import (
    age,
    commits,
    crowd,
    deadlines,
    front,
    ladder,
    mail,
    memory,
    million,
    ratings,
    storage,
    stored,
    streams,
    turns,
)
from bench.rig import machine
from bench.rig.figures import Figure
from bench.rig.load import Failed
from bench.rig.stage import Stage, open_stage

CASES = {
    case.__name__.rpartition(".")[2]: case
    for case in (
        turns,
        mail,
        commits,
        age,
        stored,
        million,
        crowd,
        ladder,
        deadlines,
        memory,
        storage,
        streams,
        front,
        ratings,
    )
}
USUAL = [name for name, case in CASES.items() if case is not million]
MAX_MEGABYTES = 150


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        epilog="\n".join(f"{name}: {case.__doc__}" for name, case in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="all but million, unless given")
    parser.add_argument("--quick", action="store_true", help="only see that they run")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in CASES]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(CASES)}")
    return arguments


async def _run(stage: Stage, names: list[str]) -> int:
    figures: list[Figure] = []
    broken = []
    # Cancelling, as Ctrl-C does, stops the servers and removes their files.
    if task := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    for name in names:
        print(f"\n{name}: {str(CASES[name].__doc__).splitlines()[0]}", flush=True)
        started = time.monotonic()
        try:
            found = await CASES[name].measure(stage)
        except Failed as error:
            print(f"  Failed: {error}", *getattr(error, "__notes__", ()), sep="\n", flush=True)
            broken.append(name)
        except Exception:
            traceback.print_exc()
            broken.append(name)
        else:
            print(*found, f"  ({time.monotonic() - started:.0f} s)", sep="\n", flush=True)
            figures += found
    if stage.peaks:
        each = ", ".join(f"{name} {peak:.0f}" for peak, name in stage.peaks)
        peak = Figure("most MB in one process", max(stage.peaks)[0], each, at_most=MAX_MEGABYTES)
        print(f"\nthroughout:\n{peak}")
        figures.append(peak)
    missed = sum(figure.missed for figure in figures)
    print(f"\nTargets missed: {missed}. Benchmarks that failed: {', '.join(broken) or 'none'}.")
    return int(bool(broken or (missed and not stage.quick)))


def main() -> int:
    arguments = _arguments()
    try:
        with open_stage(quick=arguments.quick) as stage:
            print(machine.describe(stage))
            if stage.quick:
                print("A quick run is too small for its figures to mean anything.")
            return uvloop.run(_run(stage, arguments.names or USUAL))
    except Failed as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit("Stopped.")


if __name__ == "__main__":
    sys.exit(main())

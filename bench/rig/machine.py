"""What the figures were measured on."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import psutil

from bench.rig.stage import Stage


def describe(stage: Stage) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores, memory = len(os.sched_getaffinity(0)), psutil.virtual_memory().total / 2**30
    disk = _output("stat", "--file-system", "--format=%T", str(stage.cluster.folder))
    software = [
        f"{platform.system()} {platform.release()}",
        f"Python {platform.python_version()}",
        _output(f"{stage.cluster.bin}/postgres", "--version"),
        *([f"Node {_output('node', '--version')}"] if shutil.which("node") else []),
    ]
    return (
        f"{cores} cores of {models[0] if models else platform.machine()}, {memory:.0f} GB, "
        f"the database on {disk}, load {os.getloadavg()[0]:.1f} at the start\n"
        + ", ".join(software)
    )


def _output(*command: str) -> str:
    return subprocess.check_output(command, text=True).strip()

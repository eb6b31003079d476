"""Timing a command from its start, and the memory of all its processes together."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

OWN_TIME = "own time:"  # a command that prints this reports its time itself


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: Sequence[str | Path], cache: Path | None = None) -> Cost:
    environment = os.environ | ({"VSUM_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], env=environment, stdout=output, stderr=output)
        while process.poll() is None:
            peak = max(peak, _memory(process))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.01 if time.perf_counter() - started < 3 else 0.1)
        seconds = time.perf_counter() - started
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command[:6]))} ... failed:\n{said[-2000:]}")
    own = [float(line.removeprefix(OWN_TIME)) for line in said.splitlines() if line.startswith(OWN_TIME)]
    return Cost(own[0] if own else seconds, peak / 2**20)


def _memory(process: psutil.Process) -> int:
    """Resident sizes, added up. That counts shared libraries once for each process, so it errs high."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_info().rss
    return total

"""Timing a command from its start, and the memory of all its processes together."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

OWN_TIME = "own time:"  # a command that prints this reports its time itself
_WATCH_SECONDS = 0.2  # looking more often would take time from the command


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: Sequence[str | Path], cache: Path | None = None) -> Cost:
    environment = os.environ | ({"VSUM_CACHE": str(cache)} if cache else {})
    with tempfile.TemporaryFile("w+") as output:
        started, is_over = time.perf_counter(), threading.Event()
        process = subprocess.Popen(
            [str(word) for word in command], env=environment, stdout=output, stderr=output
        )
        with ThreadPoolExecutor(1) as watcher:
            peak = watcher.submit(_peak_memory, psutil.Process(process.pid), is_over)
            process.wait()
            seconds = time.perf_counter() - started
            is_over.set()
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command[:6]))} ... failed:\n{said[-2000:]}")
    own = [float(line.removeprefix(OWN_TIME)) for line in said.splitlines() if line.startswith(OWN_TIME)]
    return Cost(own[0] if own else seconds, peak.result() / 2**20)


def _peak_memory(process: psutil.Process, is_over: threading.Event) -> int:
    """Resident sizes, added up. That counts shared libraries once for each process, so it errs high."""
    peak = 0
    while not is_over.wait(_WATCH_SECONDS):
        with suppress(psutil.Error):
            peak = max(
                peak, sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
            )
    return peak

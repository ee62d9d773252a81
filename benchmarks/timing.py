"""What a benchmark reports, and the two clocks. Both count CPU time, which other load on the machine leaves alone."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """Seconds for one job. ``target`` is the least ratio wanted or, with no peer, the most seconds allowed."""

    job: str
    peer: str | None
    ours: float
    theirs: float | None = None
    target: float | None = None


def cpu_seconds(work: Callable[[], object], *, repeats: int = 1) -> float:
    """The least of several runs."""

    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def command_seconds(arguments: Sequence[str], *, exit_code: int = 0) -> float:
    """A whole `verify` process with its workers, imports included."""
    before = os.times()
    finished = subprocess.run([sys.executable, "-m", "verify", *map(str, arguments)], capture_output=True, text=True)
    after = os.times()
    if finished.returncode != exit_code:
        raise RuntimeError(f"verify {arguments} exited with {finished.returncode}: {finished.stderr}")
    return after.children_user + after.children_system - before.children_user - before.children_system

"""Whole commands as a user waits for them: wall time, so run this on an idle machine."""

import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import Comparison

JOBS = [
    (["--help"], 0.3, 5),
    (["prove", "x - sin(pi*x)/pi <= x^2", "--on", "x in [0, 1]"], 1, 3),
    (["run", "fourier/lemma-3"], 3, 2),
    (["run", "fourier/lemma-4"], 3, 2),
]


def wall_seconds(arguments: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "verify", *arguments], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        for arguments, goal, repeats in JOBS:
            seconds = min(wall_seconds(arguments, folder) for _ in range(repeats))
            yield Comparison(f"`verify {shlex.join(arguments)}`, wall time", None, seconds, target=goal)
        run = wall_seconds(["run"], folder)
        yield Comparison("`verify run`, wall time", None, run, target=60)
        replay = wall_seconds(["replay", "reports"], folder)
        yield Comparison("`verify replay reports`, wall time, against the run's", None, replay, target=run)

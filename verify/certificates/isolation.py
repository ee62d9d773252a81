"""A job in a worker process, so that its limits on time and memory hold even inside a C call."""

import atexit
import os
import pickle
import pkgutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from verify.certificates.outcome import Outcome
from verify.errors import InputError
from verify.verdict import Verdict
from verify.workers import Worker, WorkerDied

_LONGEST_SECONDS = 86_400
_GRACE_SECONDS = 0.5  # the search stops by itself at the limit, and can then say where it was
_MOST_BYTES, _WATCH_SECONDS = 1_500_000_000, 0.05
_worker, _in_use = Worker(), threading.Lock()
atexit.register(_worker.stop)


def require_time_limit(seconds: float) -> None:
    if not (isinstance(seconds, int | float) and 0 < seconds <= _LONGEST_SECONDS):
        raise InputError(f"the time limit is {seconds}; give more than 0 and at most {_LONGEST_SECONDS:,} seconds")


def require_portable(document: object, source: object) -> None:
    """Refuse what could not be sent to a worker."""
    try:
        pickle.dumps(document)
    except RecursionError:
        raise InputError(f"{source} is damaged: it is nested too deeply") from None


def within(seconds: float, job: str, *arguments: Any) -> Outcome:
    """The job is given by name, so that only the worker imports it."""
    require_time_limit(seconds)
    try:
        with _in_use, _memory_capped(_worker.call(_load, job, seconds=60)):
            return _worker.call(_run, job, *arguments, seconds=seconds + _GRACE_SECONDS)
    except TimeoutError:
        return Outcome(Verdict.UNDECIDED, reason=f"the time limit of {seconds:g} s was reached; try a longer one")
    except WorkerDied as failure:
        return Outcome(Verdict.UNDECIDED, reason=f"{failure}; try smaller numbers or a simpler statement")


@contextmanager
def _memory_capped(pid: int) -> Iterator[None]:
    """Watched from outside, since the worker may be inside a C call, and not every system enforces a quota."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_WATCH_SECONDS):
            import psutil

            with suppress(psutil.NoSuchProcess):
                if (worker := psutil.Process(pid)).memory_info().rss > _MOST_BYTES:
                    worker.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _load(job: str) -> int:
    """Imports do not count against the time limit. Returns the worker's process id."""
    pkgutil.resolve_name(job)
    return os.getpid()


def _run(job: str, *arguments: Any) -> Outcome:
    return pkgutil.resolve_name(job)(*arguments)

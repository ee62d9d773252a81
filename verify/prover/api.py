"""`prove` and `replay`: the prover in a worker process, so that its time limit holds even inside a C call."""

from __future__ import annotations

import atexit
import os
import pkgutil
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from verify.errors import InputError
from verify.files import PathLike, read_json, require_format
from verify.formula import Interval, Statement, as_domains, parse_statement
from verify.prover.outcome import FORMAT, VERSION, Outcome
from verify.verdict import Verdict
from verify.workers import Worker, WorkerDied

_LONGEST_SECONDS = 86_400
_GRACE_SECONDS = 0.5  # the search stops by itself at the limit, and can then say where it was
_MOST_BYTES, _WATCH_SECONDS = 1_500_000_000, 0.05
# By name, so that only the worker imports them, and a replay loads nothing of the search.
_PROVE, _REPLAY = "verify.prover.combined:decide_or_deduce", "verify.prover.replaying:replayed"
_worker, _in_use = Worker(), threading.Lock()
atexit.register(_worker.stop)


def prove(
    statement: str | Statement, on: str | Iterable[str] | Mapping[str, Interval | str] = (), *, timeout: float = 10
) -> Outcome:
    """Prove or refute a statement for all values of its variables in their domains.

    >>> prove("x - sin(pi*x)/pi <= x^2", on="x in [0, 1]").verdict
    <Verdict.PROVED: 'proved'>
    >>> prove("sin(x)/x <= 1", on={"x": "[-1, 2]"}).witness
    {'x': 0}
    """
    domains = as_domains(on)
    if isinstance(statement, str):
        statement = parse_statement(statement, domains)
    if not isinstance(statement, Statement):
        raise InputError(
            f"{statement!r} is not a statement; give text such as 'sin(x) <= x', or build one with Eq or <="
        )
    return _within(timeout, _PROVE, statement, domains, timeout)


def replay(certificate: PathLike | Mapping[str, Any], *, timeout: float = 600) -> Outcome:
    """Check a certificate, or the file that holds one, with no search. A rejected one has the verdict "error".

    >>> certificate = prove("exp(x) >= 1 + x", on="x in R").certificate
    >>> replay(certificate).verdict, replay({**certificate, "statement": "exp(x) > 1 + x"}).verdict
    (<Verdict.PROVED: 'proved'>, <Verdict.ERROR: 'error'>)
    """
    document = dict(certificate) if isinstance(certificate, Mapping) else read_json(certificate)
    source = "the certificate" if isinstance(certificate, Mapping) else os.fspath(certificate)
    require_format(document, FORMAT, VERSION, source=source)
    return _within(timeout, _REPLAY, document)


def _within(seconds: float, job: str, *arguments: Any) -> Outcome:
    if not (isinstance(seconds, int | float) and 0 < seconds <= _LONGEST_SECONDS):
        raise InputError(f"the time limit is {seconds}; give more than 0 and at most {_LONGEST_SECONDS:,} seconds")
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

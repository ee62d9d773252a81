"""Spawned worker processes. Arb's precision is per process, and only a process can be stopped inside a C call."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from multiprocessing.util import Finalize, register_after_fork
from typing import Any, Self, TypeVar

T = TypeVar("T")

_ORPHAN_GRACE_SECONDS = 5
# Our matrices are small, so BLAS threads would spend their time waiting for each other.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerDied(RuntimeError):
    """The process ended during the call: it was killed, ran out of memory or crashed in C."""


def collect_garbage_rarely() -> None:
    """For processes of our own. Imports and formula trees are many lasting objects, which need no rescanning."""
    gc.set_threshold(100_000)


def available_cores() -> int:
    import loky

    return int(loky.cpu_count())


def process_pool(jobs: int) -> Executor:
    """Processes that do not import the caller's script, leave Ctrl-C to their parent, and end with it.

    ``shutdown(kill_workers=True)`` stops them at once.
    """
    import loky

    # A Pool's processes are daemons, which may have no children lest they leave orphans. Ours end with their parent.
    multiprocessing.current_process().daemon = False
    # loky would take a worker's caches for a leak, and restart it.
    environment = {**ONE_THREAD, "PYTHONHASHSEED": "0", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    return loky.ProcessPoolExecutor(jobs, initializer=_follow, initargs=(os.getpid(),), env=environment)


def _follow(parent: int) -> None:
    import psutil

    def watch() -> None:
        try:
            owner = psutil.Process(parent)
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output belongs to the parent's results
    threading.Thread(target=watch, daemon=True).start()


def _bounded(seconds: float, function: Callable[..., T], *args: Any) -> T:
    # Should the parent be killed during a long C call, only this watchdog, which needs no GIL, can end the worker.
    faulthandler.dump_traceback_later(seconds + _ORPHAN_GRACE_SECONDS, exit=True, file=2)
    try:
        return function(*args)
    finally:
        faulthandler.cancel_dump_traceback_later()


class Worker:
    """One process, started on first use and replaced after a time-out or a crash.

    >>> with Worker() as worker:
    ...     worker.call(pow, 2, 10, seconds=30)
    1024
    """

    def __init__(self) -> None:
        self._closed = False
        self._forget_process()
        register_after_fork(self, Worker._forget_process)  # it is the parent's

    def _forget_process(self) -> None:
        self._pool: Any = None
        self._lock = threading.Lock()  # another thread may close it at any moment

    def start(self) -> None:
        """Wait for the process, so that starting it does not count against a call's time."""
        if self._pool is None:
            self._submit(int).result()

    def _submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        with self._lock:
            if self._closed:
                raise WorkerDied("the worker was closed")
            if self._pool is None:
                self._pool = process_pool(1)
                # A process of multiprocessing skips atexit, and would wait for its children for ever.
                self._shutdown = Finalize(None, self._pool.shutdown, kwargs={"kill_workers": True}, exitpriority=100)
            return self._pool.submit(function, *args)

    def call(self, function: Callable[..., T], *args: Any, seconds: float) -> T:
        """Raises ``TimeoutError``, ``WorkerDied``, or whatever the function raised."""
        future = None
        try:
            self.start()
            future = self._submit(_bounded, seconds, function, *args)
            return future.result(seconds)
        except BrokenExecutor as failure:
            future = None
            raise WorkerDied("the worker process ended: it crashed, ran out of memory or was killed") from failure
        finally:
            if future is None or not future.done():
                self.stop()

    def stop(self) -> None:
        """End the process. The next call starts another."""
        with self._lock:
            shutdown, self._pool = self._pool and self._shutdown, None
        if shutdown is not None:
            shutdown()

    def close(self) -> None:
        self._closed = True
        self.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

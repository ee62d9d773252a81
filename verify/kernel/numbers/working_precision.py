"""Arb's working precision. It belongs to the process, so threads take turns at it."""

import os
import sys
import threading

from flint import ctx

from verify.errors import InputError

_FEWEST_TERMS = 10
_POLL_SECONDS, _MOST_IDLE_POLLS = 0.25, 8

_turn, _holder = threading.RLock(), 0


class precision:
    """Arb's working precision, and the length of its series, for the span of a ``with`` block.

    Another thread that needs Arb meanwhile waits for the block to end.

    >>> from flint import arb
    >>> with precision(200):
    ...     arb.pi().rel_accuracy_bits() > 190
    True
    """

    def __init__(self, bits: int, terms: int | None = None) -> None:
        if not (hasattr(bits, "__index__") and bits >= 2 and (terms is None or terms >= 0)):
            raise InputError(f"the precision is a whole number of bits, 2 or more, not {bits!r}")
        self._bits, self._terms = bits, terms

    def __enter__(self) -> None:
        global _holder
        if not _turn.acquire(False):
            _wait_for_turn()
        self._outer, _holder = (ctx.prec, ctx.cap), threading.get_ident()
        try:
            ctx.prec, ctx.cap = self._bits, self._terms or max(ctx.cap, _FEWEST_TERMS)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *failure: object) -> None:
        ctx.prec, ctx.cap = self._outer
        _turn.release()


def _wait_for_turn() -> None:
    idle = 0
    while not _turn.acquire(timeout=_POLL_SECONDS):
        frame = sys._current_frames().get(_holder)
        idle = idle + 1 if frame is not None and frame.f_globals is vars(threading) else 0
        if idle == _MOST_IDLE_POLLS:
            raise InputError("a thread waits for another inside `with precision(...)`; enter it in each thread")


def _forget_other_threads() -> None:
    global _turn
    if _holder != threading.get_ident():
        _turn = threading.RLock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_other_threads)

"""Running claims in worker processes, and settling each verdict against those that it rests on."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from threading import Event, Lock
from typing import Any

from verify.claims.catalogue import Address
from verify.claims.exhibits import Exhibit, Figure
from verify.claims.hunting import Effort
from verify.claims.origins import describe
from verify.claims.paper import Claim, Entry
from verify.claims.results import ClaimResult, Evidence, ExhibitResult, Results
from verify.errors import InputError, NotReached
from verify.verdict import Verdict
from verify.workers import Worker, WorkerDied

Progress = Callable[[int, int], None]
Drawn = tuple[tuple[Exhibit, str], ...]
_THOROUGH_TIME = 10
_finding = Event()  # set in a worker while it loads an entry's module


@dataclass(frozen=True)
class EntryOutcome:
    """One entry's own outcome. For an exhibit, ``own`` is a tuple of them unless it broke."""

    own: Any
    planted: tuple[Evidence, ...]
    seconds: float


@dataclass(frozen=True)
class Orders:
    """What every worker is told. ``seconds`` overrides the entries' own limits; ``draw`` turns a figure into SVG."""

    effort: Effort
    seconds: float | None = None
    draw: Callable[[Figure], str] | None = None


def run_entries(entries: Sequence[Entry], orders: Orders, *, jobs: int, progress: Progress | None = None) -> Results:
    if _finding.is_set():  # each worker would load the module, and start another
        raise InputError('a module that states claims cannot run them as it loads; use `if __name__ == "__main__":`')
    queue, checked, stopping = _Queue(entries), dict[Entry, EntryOutcome](), Event()
    workers = [Worker() for _ in range(min(jobs, len(entries)))]

    def serve(worker: Worker) -> None:
        entry = None
        while not stopping.is_set() and (entry := queue.after(entry)):
            checked[entry] = check_entry(worker, entry, orders)
            if progress:
                progress(len(checked), len(entries))

    if progress:
        progress(0, len(entries))
    with ThreadPoolExecutor(len(workers)) as threads:
        try:
            for served in as_completed([threads.submit(serve, worker) for worker in workers]):
                served.result()
        finally:
            stopping.set()
            for worker in workers:
                worker.close()
    settled: dict[Claim, ClaimResult] = {}
    return Results(
        tuple(settle(entry, checked, settled) for entry in entries if isinstance(entry, Claim)),
        tuple(_exhibit_result(entry, checked[entry].own) for entry in entries if not isinstance(entry, Claim)),
        orders.effort.thorough,
        orders.effort.seed,
    )


class _Queue:
    """Keeps one result's entries on one worker, where they share cached work, until other workers fall idle."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._lock = Lock()
        self._waiting: dict[tuple[Any, str], list[Entry]] = {}
        for entry in entries:
            self._waiting.setdefault((entry.paper, entry.result), []).append(entry)
        # A longer time limit marks the slow results, which should start first.
        self._untouched = sorted(self._waiting.values(), key=lambda group: -max(entry.seconds for entry in group))

    def after(self, previous: Entry | None) -> Entry | None:
        with self._lock:
            group = self._waiting[previous.paper, previous.result] if previous else None
            if group or self._untouched:
                return (group or self._untouched.pop(0)).pop(0)
            longest = max(self._waiting.values(), key=len)
            return longest.pop() if longest else None


def check_entry(worker: Worker, entry: Entry, orders: Orders) -> EntryOutcome:
    """The entry and then each planted error, under separate time limits."""
    limit = orders.seconds or entry.seconds * (_THOROUGH_TIME if orders.effort.thorough else 1)

    def call(variant: int | None) -> Any:
        try:
            return worker.call(_work, Address.of(entry), orders, variant, limit, seconds=limit)
        except TimeoutError:
            return Evidence(Verdict.UNDECIDED, reason=f"no answer within {limit:g} s; allow more with --timeout")
        except WorkerDied as failure:
            return Evidence(Verdict.ERROR, reason=str(failure))

    start = time.perf_counter()
    own = call(None)
    count = len(entry.plan.planted) if isinstance(entry, Claim) else 0
    answered = count and own.display is not None  # a claim that hangs or crashes would only do so again
    planted = [call(index) if answered else Evidence(Verdict.UNDECIDED, reason="not run") for index in range(count)]
    return EntryOutcome(own, tuple(planted), time.perf_counter() - start)


def _work(address: Address, orders: Orders, variant: int | None, seconds: float) -> Evidence | Drawn:
    from verify.claims.checks import check

    try:
        entry = _found(address)
        if isinstance(entry, Claim):
            planted = None if variant is None else entry.plan.planted[variant]
            return check(replace(entry, seconds=seconds), orders.effort, planted)
        made = entry.function()
        exhibits = tuple(made) if isinstance(made, list | tuple) else (made,)
        if not all(isinstance(exhibit, Exhibit) for exhibit in exhibits):
            raise InputError("an exhibit returns a Figure, a Table or an Equation, or a list of them")
        return tuple((it, orders.draw(it) if orders.draw and isinstance(it, Figure) else "") for it in exhibits)
    except NotReached as failure:
        return Evidence(Verdict.UNDECIDED, reason=str(failure))
    except BaseException as failure:
        return Evidence(Verdict.ERROR, reason=describe(failure, address.file or ""))


def _found(address: Address) -> Entry:
    _finding.set()
    try:
        return address.find()
    finally:
        _finding.clear()


def _exhibit_result(entry: Entry, made: Evidence | Drawn) -> ExhibitResult:
    return ExhibitResult(entry, (), made.reason) if isinstance(made, Evidence) else ExhibitResult(entry, made)


def settle(claim: Claim, checked: Mapping[Entry, EntryOutcome], settled: dict[Claim, ClaimResult]) -> ClaimResult:
    if claim in settled:
        return settled[claim]
    own = checked[claim]
    verdict, reason = own.own.verdict, own.own.reason
    labels = (", ".join(f"{name} = {_label(value)}" for name, value in wrong.items()) for wrong in claim.plan.planted)
    planted = tuple(zip(labels, own.planted, strict=True))
    for label, evidence in planted:
        if verdict.holds and evidence.verdict is not Verdict.REFUTED:
            reason = f"the planted error {label} was not caught: {evidence.verdict}, {evidence.reason}".rstrip(", ")
            if evidence.verdict is not Verdict.UNDECIDED:
                verdict = Verdict.ERROR
    for used in claim.uses:
        premise = settle(used, checked, settled).verdict
        if verdict.capped_by(premise) is not verdict:
            verdict = verdict.capped_by(premise)
            reason = "; ".join(filter(None, [f"it rests on {used.id}, whose verdict is {premise}", own.own.reason]))
    certified, axioms = own.own.certified, set[str]()
    if certified is not None and verdict in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.REFUTED):
        missing, axioms = set(certified.assumptions), set(certified.axioms)
        for result in (settled[used] for used in claim.uses):
            if result.evidence.certified and result.evidence.certified.hashes & certified.assumptions:
                missing -= result.evidence.certified.hashes
                axioms.update(result.axioms)
        if missing:
            verdict = Verdict.ERROR
            reason = "it cites a statement that was not the one proved: a claim has to state the same each time"
    if claim.kind == "erratum" and verdict.holds:
        reason = "it is listed as an erratum, but no witness was found"
    elif claim.proof and verdict is Verdict.TESTED:
        reason += "; samples are no proof: if testing is enough, write proof=False in paper.claim(...)"
    settled[claim] = ClaimResult(claim, verdict, reason, own.own, planted, own.seconds, tuple(sorted(axioms)))
    return settled[claim]


def _label(value: Any) -> str:
    """A function's repr holds its address, which would differ from run to run."""
    name = getattr(value, "__name__", None) if callable(value) else str(value)
    return name if name and name != "<lambda>" and " at 0x" not in name else "a wrong variant"

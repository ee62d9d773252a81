"""Replaying a report: the kernel in one process, and the measurements in as many as there are cores."""

from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify.certificates.display import Display
from verify.certificates.isolation import require_portable
from verify.certificates.layout import ID, RESULTS_FORMAT, RESULTS_VERSION, path_of
from verify.errors import InputError, NotReached
from verify.files import read_json, read_versioned
from verify.kernel.certificate import measurements_of
from verify.kernel.rejection import Rejected
from verify.kernel.terms.tree import Measurement
from verify.replaying.linking import Records, ReplayedClaim, linked, settled
from verify.replaying.measurements import unconfirmed
from verify.verdict import Verdict
from verify.workers import WorkerDied, available_cores, process_pool

_RIGOROUS = (Verdict.PROVED.value, Verdict.CERTIFIED.value, Verdict.REFUTED.value)


@dataclass(frozen=True)
class ReplayedReport:
    """``claims`` holds each claim that has a certificate, or should have, by id. ``skipped`` has the other ids."""

    claims: Mapping[str, ReplayedClaim]
    skipped: tuple[str, ...]
    errata: frozenset[str]

    @property
    def exit_code(self) -> int:
        """0 if every claim holds, or is an erratum and is refuted."""
        unexpected = (link.verdict.holds == (id in self.errata) for id, link in self.claims.items())
        return int(any(unexpected) or any(link.verdict is Verdict.ERROR for link in self.claims.values()))

    def to_json(self) -> dict[str, Any]:
        claims = [
            {"id": id, "verdict": link.verdict.value, "reason": link.reason, **_subject(link.display)}
            | {"axioms": list(link.axioms), "supplied": list(link.supplied)}
            for id, link in self.claims.items()
        ]
        return {"claims": claims, "skipped": list(self.skipped)}


def _subject(shown: Display) -> dict[str, Any]:
    parts = {"statement": shown.rows, "domains": shown.ranges, "where": shown.where}
    texts = {key: [line.text for line in lines] for key, lines in parts.items()}
    return {**texts, "omitted": shown.omitted, "instance": shown.instance}


def replayed_report(folder: Path, seconds: float, progress: Callable[[int, int], None] | None) -> ReplayedReport:
    records = _records(folder)
    ids = [id for id, it in records.items() if it["certificate"] is not None or it["verdict"] in _RIGOROUS]
    if not ids:
        raise InputError(f"no claim in {folder} is proved, certified or refuted, so there is nothing to replay")
    results: dict[str, list[str]] = {}
    for id in ids:  # the claims of one result share much of their measuring
        results.setdefault(id.rpartition("/")[0], []).append(id)
    pool: Any = process_pool(available_cores())
    try:
        kernel = pool.submit(linked, folder, records, ids)
        measuring = [pool.submit(_measured, folder, group) for group in results.values()]
        for done, _ in enumerate(as_completed([kernel, *measuring], seconds), 1):
            if progress:
                progress(done, len(measuring) + 1)
        links, measured = kernel.result(), {id: it for job in measuring for id, it in job.result().items()}
    except TimeoutError:
        raise NotReached(f"the time limit of {seconds:g} s was reached; try a longer one") from None
    except BrokenExecutor:
        raise WorkerDied("a worker process ended: it crashed, ran out of memory or was killed") from None
    finally:
        pool.shutdown(kill_workers=True)
    faults = {id: _fault(link, *measured.get(id, ((), ""))) for id, link in links.items()}
    final = settled(links, faults)
    claims = {id: _against(final[id], records[id]["verdict"]) for id in ids}
    errata = frozenset(id for id in ids if records[id].get("erratum") is True)
    return ReplayedReport(claims, tuple(id for id in records if id not in claims), errata)


def _records(folder: Path) -> Records:
    if not (folder / "results.json").is_file():
        raise InputError(f"{folder} has no results.json; give the folder that `verify run` wrote, or one certificate")
    rows = read_versioned(folder / "results.json", RESULTS_FORMAT, RESULTS_VERSION).get("claims")
    require_portable(rows, folder / "results.json")
    records: dict[str, Mapping[str, Any]] = {}
    for row in rows if isinstance(rows, list) else [{}]:
        match row:
            case {"id": str(id), "verdict": str(), "uses": list(uses)} if id not in records and all(
                isinstance(it, str) and ID.fullmatch(it) for it in (id, *uses)
            ):
                records[id] = row
            case _:
                raise InputError(
                    f"{folder / 'results.json'} is damaged: a claim is repeated, or lacks its id or verdict"
                )
        if "certificate" not in row:
            raise InputError(f"{folder} was written without certificates; run `verify run` again")
    return records


def _measured(folder: Path, ids: list[str]) -> dict[str, tuple[tuple[Measurement, ...], str]]:
    """For each claim, the measurements that were made again and the first fault. The kernel reports a damaged file."""
    found = {}
    for id in ids:
        with suppress(Rejected, ValueError, LookupError, TypeError, ArithmeticError):
            measurements = tuple(measurements_of(read_json(folder / path_of(id))))
            found[id] = measurements, unconfirmed(measurements)
    return found


def _fault(link: ReplayedClaim, measurements: tuple[Measurement, ...], fault: str) -> str:
    if link.verdict is Verdict.ERROR:
        return ""
    return fault if measurements == link.measurements else "its measurements were not made again"


def _against(link: ReplayedClaim, recorded: str) -> ReplayedClaim:
    if link.verdict.value == recorded or link.verdict in (Verdict.ERROR, Verdict.UNDECIDED):
        return link
    return replace(
        link, verdict=Verdict.ERROR, reason=f"results.json says {recorded}, but it replays as {link.verdict}"
    )

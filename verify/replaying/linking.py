"""The claims of one report, each replayed after those that it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from verify.certificates.claims import Heading
from verify.certificates.display import Display
from verify.certificates.explanation import outcome_of
from verify.certificates.layout import path_of
from verify.certificates.outcome import Outcome
from verify.errors import InputError
from verify.files import read_versioned
from verify.kernel.certificate import FORMAT, VERSION, Hash
from verify.kernel.rejection import Rejected, require
from verify.kernel.terms.tree import Measurement
from verify.kernel.theorem import Theorem
from verify.replaying.measurements import unconfirmed
from verify.replaying.single import rejection, showing, theorem_of
from verify.verdict import Verdict

Records = Mapping[str, Mapping[str, Any]]  # the claims of results.json, by id
_NOTHING = Display((), 0, (), (), "")
_ANOTHER_SUBJECT = "its domains, definitions, measurements or instances are not those that results.json was written for"


@dataclass(frozen=True)
class ReplayedClaim:
    """What the kernel made of one claim, before its measurements and the claims that it uses have their say."""

    verdict: Verdict
    reason: str = ""
    uses: tuple[str, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    axioms: tuple[str, ...] = ()
    display: Display = _NOTHING
    supplied: tuple[str, ...] = ()  # the measured constants that cannot be measured again


@dataclass
class Linker:
    folder: Path | None
    records: Records
    given: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # in place of their files
    links: dict[str, ReplayedClaim] = field(default_factory=dict)
    theorems: dict[str, tuple[Theorem, dict[str, Any]]] = field(default_factory=dict)

    def link(self, id: str) -> ReplayedClaim:
        if id not in self.links:
            self.links[id] = ReplayedClaim(Verdict.ERROR, "it rests on itself")
            try:
                self.links[id] = self._checked(id)
            except (Rejected, InputError) as failure:
                self.links[id] = ReplayedClaim(Verdict.ERROR, rejection(str(failure)).reason)
        return self.links[id]

    def _checked(self, id: str) -> ReplayedClaim:
        record = self.records.get(id)
        if record is not None and record.get("certificate") is None and record.get("verdict") == Verdict.TESTED.value:
            return ReplayedClaim(Verdict.TESTED)
        require(record is None or record.get("certificate") == path_of(id), f"{id} has none at {path_of(id)}")
        if id in self.given:
            certificate = self.given[id]
        elif self.folder is not None:
            certificate = read_versioned(self.folder / path_of(id), FORMAT, VERSION)
        else:
            raise Rejected("it is not in a report's folder")
        heading = Heading.read(certificate)
        require(heading.id == id, f"it is that of {heading.id}")
        uses = tuple(dict.fromkeys([*heading.uses, *(record["uses"] if record else ())]))
        known: dict[Hash, Theorem] = {}
        for used in uses if certificate.get("verdict") != Verdict.REFUTED.value else ():
            premise = self.link(used)
            require(premise.verdict is not Verdict.ERROR, f"its premise {used} is missing, rejected or circular")
            if used in self.theorems:
                known |= dict.fromkeys(self.theorems[used][0].hashes, self.theorems[used][0])
        theorem = theorem_of(certificate, known)
        with showing():
            shown = heading.display(theorem)
        if record is not None:
            require([row.text for row in shown.rows] == record.get("statement"), "results.json shows another statement")
            require(heading.subject(theorem) == record.get("subject"), _ANOTHER_SUBJECT)
        self.theorems[id] = theorem, certificate
        uses = () if theorem.refutes else uses
        of_integrals = [constant.payload for _, constant in theorem.integrals]
        supplied = tuple(it.latex for it in theorem.measurements if not it.recipe and it not in of_integrals)
        axioms = tuple(sorted(theorem.axioms))
        return ReplayedClaim(heading.verdict(theorem), "", uses, theorem.measurements, axioms, shown, supplied)


def linked(folder: Path, records: Records, ids: list[str]) -> dict[str, ReplayedClaim]:
    linker = Linker(folder, records)
    for id in ids:
        linker.link(id)
    return linker.links


def settled(links: Mapping[str, ReplayedClaim], faults: Mapping[str, str]) -> dict[str, ReplayedClaim]:
    """With each verdict capped by those that it uses. ``faults`` names the measurements that were not confirmed."""
    final: dict[str, ReplayedClaim] = {}

    def settle(id: str) -> ReplayedClaim:
        if id not in final:
            link = replace(links[id], verdict=Verdict.ERROR, reason=faults[id]) if faults.get(id) else links[id]
            for used in link.uses:
                premise = settle(used).verdict
                if (capped := link.verdict.capped_by(premise)) is not link.verdict:
                    link = replace(link, verdict=capped, reason=f"it rests on {used}, whose verdict is {premise}")
            final[id] = link
        return final[id]

    return {id: settle(id) for id in links}


def replayed_claim(path: Path | None, certificate: Mapping[str, Any]) -> Outcome:
    """A claim's certificate, with those of the claims that it uses from the same report."""
    try:
        id = Heading.read(certificate).id
    except Rejected as failure:
        return rejection(str(failure))
    above = () if path is None else path.absolute().parents
    linker = Linker(
        above[id.count("/") + 1] if len(above) > id.count("/") + 1 else None, {}, given={id: dict(certificate)}
    )
    linker.link(id)
    link = settled(linker.links, {name: unconfirmed(it.measurements) for name, it in linker.links.items()})[id]
    if link.verdict is Verdict.ERROR:
        return Outcome(Verdict.ERROR, reason=link.reason)
    try:
        with showing():
            outcome = outcome_of(*linker.theorems[id])
    except Rejected as failure:
        return rejection(str(failure))
    return replace(outcome, verdict=link.verdict, reason=link.reason or outcome.reason)

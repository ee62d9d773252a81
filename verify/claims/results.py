"""What a run found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, Any

from verify.certificates.layout import RESULTS_FORMAT, RESULTS_VERSION, path_of
from verify.verdict import Verdict

if TYPE_CHECKING:
    from verify.arithmetic import Enclosure
    from verify.certificates.display import Display
    from verify.claims.exhibits import Exhibit
    from verify.claims.paper import Claim, Entry


@dataclass(frozen=True)
class Witness:
    """Exact values at which a statement fails, and the two sides of the failing comparison there."""

    values: Mapping[str, str]
    sides: tuple[Enclosure, Enclosure] | None

    def __str__(self) -> str:
        place = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        if self.sides is None:
            return place or "as stated"
        digits = next((n for n in (6, 12, 20) if self.sides[0].text(n) != self.sides[1].text(n)), 6)
        return f"{place}{': ' * bool(place)}the sides are {' and '.join(side.text(digits) for side in self.sides)}"


@dataclass(frozen=True)
class Certified:
    """A claim's certificate as text, the digest of its subject, and the hashes that it answers to and cites."""

    text: str = field(repr=False)
    subject: str
    hashes: frozenset[str]
    assumptions: frozenset[str]
    axioms: frozenset[str]


@dataclass(frozen=True)
class Evidence:
    """The checks of one statement.

    ``doubles`` counts the samples where doubles agree with mpmath, and those tried. ``invoked`` has the ids of the
    claims that the argument cites.
    """

    verdict: Verdict
    scope: str = ""
    method: str = ""
    reason: str = ""
    display: Display | None = None
    witness: Witness | None = None
    proof: tuple[str, ...] = ()
    margin: str = ""
    samples: int = 0
    doubles: tuple[int, int] = (0, 0)
    invoked: tuple[str, ...] = ()
    certified: Certified | None = None


@dataclass(frozen=True)
class ClaimResult:
    """``verdict`` takes the planted errors and the claims used into account; ``evidence`` is the claim's own."""

    claim: Claim
    verdict: Verdict
    reason: str
    evidence: Evidence
    planted: tuple[tuple[str, Evidence], ...]
    seconds: float
    axioms: tuple[str, ...] = ()

    @property
    def certificate(self) -> str | None:
        """The text of its certificate, if the verdict is rigorous."""
        is_rigorous = self.verdict in (Verdict.PROVED, Verdict.CERTIFIED, Verdict.REFUTED)
        return self.evidence.certified.text if is_rigorous and self.evidence.certified else None

    @property
    def caught(self) -> int:
        return sum(evidence.verdict is Verdict.REFUTED for _, evidence in self.planted)

    @property
    def lacks_only_proof(self) -> bool:
        """Whether it asks for a proof and has only samples, while all else is as expected."""
        is_unproved = self.claim.proof and self.verdict is Verdict.TESTED and self.claim.kind != "erratum"
        return is_unproved and self.caught == len(self.planted)

    @property
    def exit_code(self) -> int:
        if self.claim.kind == "erratum":
            return 0 if self.verdict is Verdict.REFUTED else self.verdict.exit_code or _unrefuted(self.verdict)
        return self.verdict.exit_code or (3 if self.lacks_only_proof or self.caught < len(self.planted) else 0)

    def __repr__(self) -> str:
        return f"{self.claim.id}: {self.verdict}"

    def _repr_markdown_(self) -> str:
        """Jupyter typesets this."""
        evidence, display = self.evidence, self.evidence.display
        lines = [f"**{self.verdict}** `{self.claim.id}`", self.claim.description]
        if display is not None:
            lines += [f"$${row.latex}$$" for row in display.rows]
            lines += [", ".join(f"${line.latex}$" for line in (*display.ranges, *display.where))]
        remarks = (display and display.instance, evidence.witness and f"witness {evidence.witness}", self.reason)
        return "\n\n".join(filter(None, [*lines, *(f"`{remark}`" for remark in remarks if remark)]))

    def to_json(self) -> dict[str, Any]:
        claim, evidence, witness = self.claim, self.evidence, self.evidence.witness
        return {
            "id": claim.id,
            "verdict": self.verdict.value,
            "scope": evidence.scope,
            "erratum": claim.kind == "erratum",
            "planted": len(self.planted),
            "caught": self.caught,
            "kind": claim.kind,
            "description": claim.description,
            "statement": [row.text for row in evidence.display.rows] if evidence.display else [],
            "method": evidence.method,
            "reason": self.reason,
            "margin": evidence.margin,
            "witness": None if witness is None else dict(witness.values),
            "sides": [side.to_json() for side in witness.sides] if witness and witness.sides else None,
            "samples": evidence.samples,
            "uses": [used.id for used in claim.uses],
            "invoked": list(evidence.invoked),
            "background": [related.id for related in claim.background],
            "proof": claim.proof,
            "assumes": list(claim.assumes),
            "cites": list(claim.cites),
            "covers": list(claim.covers),
            "certificate": None if self.certificate is None else path_of(claim.id),
            "subject": evidence.certified.subject if self.certificate and evidence.certified else None,
            "axioms": list(self.axioms),
            "corrected": claim.corrected.id if claim.corrected else None,
            "seconds": round(self.seconds, 3),
        }


def _unrefuted(verdict: Verdict) -> int:
    """An erratum that holds is a mistake; one for which no witness turned up is only unsettled."""
    return 3 if verdict is Verdict.TESTED else 1


def worst_exit_code(codes: Iterable[int]) -> int:
    return max(codes, key=(0, 3, 1).index, default=0)


def weakest(results: Iterable[ClaimResult]) -> Verdict:
    """The verdict on several claims together."""
    verdicts = [result.verdict for result in results]
    failures = [verdict for verdict in (Verdict.REFUTED, Verdict.ERROR) if verdict in verdicts]
    return failures[0] if failures else reduce(Verdict.capped_by, verdicts, Verdict.PROVED)


@dataclass(frozen=True)
class ExhibitResult:
    entry: Entry
    exhibits: tuple[tuple[Exhibit, str], ...]  # each with its SVG, if it is a figure
    failure: str = ""


@dataclass(frozen=True)
class Results:
    """Every claim of a run, in the papers' order. ``results[id]`` is one of them."""

    claims: tuple[ClaimResult, ...]
    exhibits: tuple[ExhibitResult, ...] = field(repr=False)
    thorough: bool
    seed: int

    def __getitem__(self, id: str) -> ClaimResult:
        return {result.claim.id: result for result in self.claims}[id]

    def _repr_markdown_(self) -> str:
        return "\n\n---\n\n".join(result._repr_markdown_() for result in self.claims)

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self.claims)

    @property
    def exit_code(self) -> int:
        """0 if all is as expected, 1 if something is refuted or broke, and otherwise 3."""
        broken = [1 for result in self.exhibits if result.failure]
        return worst_exit_code([*broken, *(result.exit_code for result in self.claims)])

    def to_json(self) -> dict[str, Any]:
        return {
            "format": RESULTS_FORMAT,
            "version": RESULTS_VERSION,
            "thorough": self.thorough,
            "seed": self.seed,
            "claims": [result.to_json() for result in self.claims],
            "broken_exhibits": {result.entry.id: result.failure for result in self.exhibits if result.failure},
        }

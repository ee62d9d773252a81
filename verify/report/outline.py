"""A run's results arranged for a reader: by paper and result, with the findings first. Every format shows this."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import relpath
from pathlib import Path

from verify.claims.catalogue import Address
from verify.claims.paper import Claim, Entry, Paper
from verify.claims.results import ClaimResult, ExhibitResult, Results, weakest
from verify.verdict import Verdict

KINDS = {"erratum": "False as printed", "gap": "Gap", "wording": "Wording", "sharper": "Sharper"}


def anchor(id: str) -> str:
    return re.sub(r"[^\w.-]", "--", id)


def summary(claim: Claim) -> str:
    """The first paragraph of the claim's docstring."""
    return " ".join(claim.description.partition("\n\n")[0].split())


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@dataclass(frozen=True)
class Section:
    """One lemma, theorem or figure."""

    paper: Paper
    result: str
    claims: tuple[ClaimResult, ...]
    exhibits: tuple[ExhibitResult, ...]

    @property
    def id(self) -> str:
        return f"{self.paper.prefix}/{self.result}".lstrip("/")

    @property
    def heading(self) -> str:
        return self.paper.heading(self.result)

    @property
    def steps(self) -> list[ClaimResult]:
        """The paper's own statements or, where it has none here, our remarks."""
        own = [result for result in self.claims if result.claim.kind == "claim"]
        return own or [result for result in self.claims if result.claim.kind != "erratum"]

    @property
    def verdict(self) -> Verdict | None:
        return weakest(self.steps) if self.steps else None

    @property
    def basis(self) -> str:
        counts = Counter(result.verdict for result in self.steps)
        parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
        return ", ".join([*parts, *(f"given {self.paper.heading(result)}" for result in self.assumed)])

    @property
    def assumed(self) -> list[str]:
        """The other results of the paper that its steps take as given, by their headings."""
        given = "; ".join(name for result in self.steps for name in result.claim.assumes)
        others = (result for result in self.paper.results if result != self.result)
        return [it for it in others if re.search(rf"{re.escape(self.paper.heading(it))}\b", given)]

    @property
    def is_whole(self) -> bool:
        """Whether this run checked every claim of the result."""
        entries = self.paper.entries.values()
        return sum(isinstance(entry, Claim) and entry.result == self.result for entry in entries) == len(self.claims)


@dataclass(frozen=True)
class Chapter:
    """One paper."""

    paper: Paper
    sections: tuple[Section, ...]

    @property
    def claims(self) -> list[ClaimResult]:
        return [result for section in self.sections for result in section.claims]

    @property
    def main(self) -> list[Section]:
        return [section for section in self.sections if section.result in self.paper.main and section.is_whole]

    @property
    def coverage(self) -> list[tuple[str, list[ClaimResult]]]:
        """Each numbered statement with its claims; nothing for a run of part of the paper."""
        if len(self.claims) < sum(isinstance(entry, Claim) for entry in self.paper.entries.values()):
            return []
        return [(name, [it for it in self.claims if name in places(it.claim)]) for name in self.paper.numbered]


def places(claim: Claim) -> list[str]:
    """Where in the paper the claim stands."""
    return list(dict.fromkeys([claim.paper.heading(claim.result), *claim.covers]))


@dataclass(frozen=True)
class Outline:
    results: Results

    @property
    def chapters(self) -> list[Chapter]:
        entries: list[Entry] = [it.claim for it in self.results.claims] + [it.entry for it in self.results.exhibits]
        papers = dict.fromkeys(entry.paper for entry in entries)
        return [Chapter(paper, tuple(self._sections(paper, set(entries)))) for paper in papers]

    def _sections(self, paper: Paper, present: set[Entry]) -> Iterator[Section]:
        for result in dict.fromkeys(entry.result for entry in paper.in_order() if entry in present):
            key = paper, result
            claims = (it for it in self.results.claims if (it.claim.paper, it.claim.result) == key)
            exhibits = (it for it in self.results.exhibits if (it.entry.paper, it.entry.result) == key)
            yield Section(paper, result, tuple(claims), tuple(exhibits))

    @property
    def problems(self) -> list[ClaimResult]:
        return [result for result in self.results.claims if result.exit_code]

    def of_kind(self, *kinds: str) -> list[ClaimResult]:
        """Those that came out as expected."""
        return [result for result in self.results.claims if result.claim.kind in kinds and not result.exit_code]

    @property
    def headline(self) -> str:
        main = [section for chapter in self.chapters for section in chapter.main]
        if self.problems:
            count = len(self.problems)
            return (
                f"{plural(count, 'claim')} of {len(self.results.claims)} {'needs' if count == 1 else 'need'} attention."
            )
        return "The main theorems hold." if main else "Every claim came out as expected."

    @property
    def standfirst(self) -> str:
        sentences = []
        if errata := self.of_kind("erratum"):
            verb = "is" if len(errata) == 1 else "are"
            sentences.append(f"{plural(len(errata), 'statement')} {verb} false as printed")
            corrected = all(self.results[it.claim.corrected.id].verdict.holds for it in errata if it.claim.corrected)
            sentences[-1] += ", each with a correction that holds." if corrected else "."
        if sharper := self.of_kind("sharper"):
            sentences.append(
                f"{plural(len(sharper), 'claim')} {'is' if len(sharper) == 1 else 'are'} sharper than printed."
            )
        planted = sum(len(result.planted) for result in self.results.claims)
        caught = sum(result.caught for result in self.results.claims)
        sentences += [f"The checks caught {caught} of {plural(planted, 'planted error')}."] * bool(planted)
        return " ".join(sentences)

    @property
    def tally(self) -> list[tuple[Verdict, int]]:
        return [(verdict, self.results.counts[verdict]) for verdict in Verdict if self.results.counts[verdict]]


def cause(result: ClaimResult) -> str:
    """The reason, unless it only repeats the witness."""
    return "" if result.evidence.witness and result.reason.startswith("violated") else result.reason


def facts(result: ClaimResult) -> list[tuple[str, str]]:
    """The plain-text lines that every format shows under a statement."""
    evidence, claim = result.evidence, result.claim
    agree, tried = evidence.doubles
    samples = f"{evidence.samples} in mpmath; doubles agree at {agree} of {tried}" if evidence.samples else ""
    lines = [
        ("Place", ", ".join(places(claim))),
        ("Scope", evidence.scope),
        ("Method", evidence.method),
        ("Reason", cause(result)),
        ("Witness", str(evidence.witness or "")),
        ("Margin", evidence.margin),
        ("Samples", samples),
        ("Assumes", "; ".join(claim.assumes)),
        ("Cites", "; ".join(claim.cites) + " (not checked)" * bool(claim.cites)),
    ]
    for label, planted in result.planted:
        fate = f"caught ({planted.witness})" if planted.witness else f"NOT caught ({planted.verdict})"
        lines.append(("Planted", f"{label}: {fate}"))
    return [(label, text) for label, text in lines if text]


def rerun_command(claim: Claim) -> str:
    address = Address.of(claim)
    if address.file is None or address.is_installed:
        return f"verify show {claim.id}"
    inside = Path(address.file).is_relative_to(Path.cwd())
    return shlex.join(["verify", "show", claim.id, "--file", relpath(address.file) if inside else address.file])

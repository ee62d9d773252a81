"""A run's results arranged for a reader: by paper and result, with the findings first. Every format shows this."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import relpath
from pathlib import Path

from verify.certificates.layout import path_of
from verify.claims.catalogue import Address
from verify.claims.paper import Claim, Entry, Paper
from verify.claims.results import ClaimResult, ExhibitResult, Results, weakest
from verify.verdict import Verdict

KINDS = {"erratum": "False as printed", "gap": "Gap", "wording": "Wording", "sharper": "Sharper"}
STEPS_MEANING = "each listed step is proved; the result as a whole is not, or only from unchecked assumptions"
_AS_STATED, _STEPS = "Proved as stated", "Only steps proved"
_ON_INSTANCES, _ON_SAMPLES, _FALSE = "Certified on listed instances only", "Only tested on samples", "False as printed"
_REACHES = {Verdict.CERTIFIED: _ON_INSTANCES, Verdict.TESTED: _ON_SAMPLES}


def anchor(id: str) -> str:
    return re.sub(r"[^\w.-]", "--", id)


def summary(claim: Claim) -> str:
    """The first paragraph of the claim's docstring."""
    return " ".join(claim.description.partition("\n\n")[0].split())


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def premises(claim: Claim) -> set[Claim]:
    """The claim and all that it rests on."""
    found, waiting = {claim}, [claim]
    while waiting:
        further = set(waiting.pop().uses) - found
        found |= further
        waiting += further
    return found


def invoked(result: ClaimResult) -> list[Claim]:
    """The premises from which its checked argument deduces it. The rest of ``uses`` only cap its verdict."""
    is_rigorous = result.evidence.verdict in (Verdict.PROVED, Verdict.CERTIFIED)
    return [used for used in result.claim.uses if is_rigorous and used.id in result.evidence.invoked]


def relatives(result: ClaimResult) -> list[tuple[str, list[Claim]]]:
    deduced = invoked(result)
    kinds = {
        "Deduced from": deduced,
        "Capped by": [used for used in result.claim.uses if used not in deduced],
        "Background": list(result.claim.background),
    }
    return [(label, claims) for label, claims in kinds.items() if claims]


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
    def statement(self) -> ClaimResult | None:
        """The claim that is the whole result, if there is one."""
        return next((it for it in self.claims if it.claim.id in (f"{self.id}/statement", self.id)), None)

    @property
    def verdict(self) -> Verdict | None:
        """Its statement's, or else that of its weakest step. A step that fails is never hidden."""
        if not self.steps:
            return None
        lowest, whole = weakest(self.steps), self.statement
        return whole.verdict if whole and whole in self.steps and lowest.holds else lowest

    @property
    def has_only_steps_proved(self) -> bool:
        whole = self.statement
        is_stated = whole and whole in self.steps and not any(it.assumes for it in premises(whole.claim))
        return self.verdict is Verdict.PROVED and not is_stated

    @property
    def label(self) -> str:
        """Its verdict in words."""
        return "" if self.verdict is None else f"{'steps ' * self.has_only_steps_proved}{self.verdict}"

    @property
    def standing(self) -> str:
        """How far the checks go towards the result as its source states it, when none has failed."""
        if self.verdict is None or (self.statement and self.statement.claim.kind == "erratum"):
            return _FALSE
        if self.verdict is Verdict.PROVED and not self.has_only_steps_proved:
            is_corrected = any(self.statement and it.claim.corrected is self.statement.claim for it in self.claims)
            return "Proved once corrected" if is_corrected else _AS_STATED
        if all(step.evidence.verdict is Verdict.PROVED for step in self.steps) and self.verdict is not Verdict.TESTED:
            # It has no instances of its own, whatever verdict it inherits.
            return ", given ".join([_STEPS, *filter(None, [" and ".join(map(self.paper.heading, self.assumed))])])
        return _REACHES[self.verdict]

    @property
    def basis(self) -> str:
        counts = Counter(result.verdict for result in self.steps)
        parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict]]
        parts += [f"given {self.paper.heading(result)}" for result in self.assumed]
        return f"{plural(len(self.steps), 'claim')}: {', '.join(parts)}" if parts else ""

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

    def has(self, claim: Claim) -> bool:
        return any(result.claim is claim for result in self.results.claims)

    @property
    def headline(self) -> str:
        return " ".join(self.headlines)

    @property
    def headlines(self) -> list[str]:
        """What went wrong, or else how far each main result was checked, in sentences."""
        total = len(self.results.claims)
        if count := len(self.problems):
            return [f"{plural(count, 'claim')} of {total} {'needs' if count == 1 else 'need'} attention."]
        chapters, standings = self.chapters, dict[str, list[str]]()
        for chapter in chapters:
            source = f" ({chapter.paper.prefix or chapter.paper.title})" * (chapter is not chapters[0])
            for section in chapter.main:
                standings.setdefault(section.standing, []).append(section.heading + source)
        if not standings:
            words = {Verdict.PROVED: "proved", Verdict.REFUTED: _FALSE, **_REACHES}
            counts = ", ".join(f"{count} {words[verdict].lower()}" for verdict, count in self.tally)
            return [f"{plural(total, 'claim')}: {counts}." if total else "No claim was checked."]
        order = [_FALSE, _AS_STATED, "Proved once", _ON_INSTANCES, _STEPS, _ON_SAMPLES]
        lines = [f"{it}: {', '.join(standings[it])}." for start in order for it in standings if it.startswith(start)]
        main = [section for chapter in chapters for section in chapter.main]
        is_complete = len(main) == sum(len(chapter.paper.main) for chapter in chapters)
        is_clean = all(it.claim.kind != "erratum" for section in main for it in section.claims)
        return ["No main result is refuted."] * (is_complete and is_clean) + lines

    @property
    def standfirst(self) -> str:
        sentences = []
        if broken := sum(bool(made.failure) for made in self.results.exhibits):
            sentences.append(f"{plural(broken, 'exhibit')} could not be made.")
        if errata := self.of_kind("erratum"):
            is_one = len(errata) == 1
            sentence = f"{plural(len(errata), 'statement')} {'is' if is_one else 'are'} false as printed"
            corrections = [self.results[it.claim.corrected.id].verdict for it in errata if it.claim.corrected]
            if all(verdict.holds for verdict in corrections):
                verdicts = " or ".join(str(verdict) for verdict in Verdict if verdict in corrections)
                sentence += f", {'' if is_one else 'each '}with a correction that is {verdicts}"
            sentences.append(f"{sentence}.")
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
        ("Axioms", ", ".join(result.axioms)),
        ("Certificate", path_of(claim.id) if result.certificate else ""),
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

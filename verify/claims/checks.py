"""Checking one claim, or one of its planted errors, in this process."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verify.arithmetic import require_nonempty
from verify.certificates.claims import Heading
from verify.certificates.display import display, ranges
from verify.certificates.outcome import Outcome
from verify.claims.certifying import as_large_identities, certified, refutation, together
from verify.claims.distant import distant_counterexample
from verify.claims.hunting import Effort, hunt
from verify.claims.integrals import has_integral
from verify.claims.paper import Claim
from verify.claims.quantifiers import Instance
from verify.claims.results import Evidence, Witness
from verify.claims.sampling import Sampler, Tally
from verify.errors import InputError
from verify.formula import Interval, Statement, as_domains, postorder
from verify.formula.text import written_size
from verify.prover.arguments.argument import given_citations
from verify.prover.vacuity import has_hypotheses, require_satisfiable
from verify.verdict import Verdict

_PROVER_SHARE = 1 / 3  # of the claim's time, so that the prover can give up and the samples still count
_FURTHER_SHARE = 1 / 5  # for the search among large values, and again for a contradiction in the hypotheses
_READABLE_NODES = 120
_MOST_LABELS = 8


def check(claim: Claim, effort: Effort, planted: Mapping[str, Any] | None = None) -> Evidence:
    """The claim's own evidence, before the claims that it uses are taken into account."""
    wrong = dict(planted or {})
    new_domains = {name: wrong.pop(name) for name in claim.plan.domains if name in wrong}
    domains = {**claim.plan.domains, **as_domains(new_domains)}
    for name, interval in domains.items():
        require_nonempty(name, interval)
    return _Check(claim, effort, domains, wrong, is_planted=planted is not None).run()


@dataclass(frozen=True, eq=False)
class _Case:
    """One instance of a claim, its samples, and the attempt at a proof."""

    instance: Instance
    statement: Statement
    sampler: Sampler
    outcome: Outcome

    @property
    def which(self) -> str:
        return f" for {self.instance}" if self.instance.labels else ""


@dataclass
class _Check:
    claim: Claim
    effort: Effort
    domains: Mapping[str, Interval]
    wrong: Mapping[str, Any]
    is_planted: bool
    tally: Tally = field(default_factory=Tally)
    invoked: set[Claim] = field(default_factory=set)
    listed: list[_Case] = field(default_factory=list)
    drawn: list[_Case] = field(default_factory=list)

    def run(self) -> Evidence:
        instances = self.claim.plan.instances(thorough=self.effort.thorough)
        for instance in instances:
            self.listed.append(self._examine(instance, self.effort.examples // len(instances)))
            if self.listed[-1].outcome.verdict is Verdict.REFUTED:
                return self._refuted(self.listed[-1])
        found = (self._hunt() if self.claim.plan.strategies else None) or self._look_further()
        return self._supported() if found is None else self._refuted(found)

    def _examine(self, instance: Instance, examples: int) -> _Case:
        statement, argument = self.claim.stated(instance, self.wrong)
        for cited in (citation.claim for citation in argument.citations) if argument is not None else ():
            if cited not in self.claim.uses:
                namesake = any(used.id == cited.id for used in self.claim.uses)
                remark = ", which lists a different claim with the same id" * namesake
                raise InputError(f"its argument rests on {cited.id}; add that claim to `uses`{remark}")
            self.invoked.add(cited)
        domains = self._domains_for(statement)
        sampler = Sampler(statement, domains, self.tally, str(instance))
        seconds = self.claim.seconds * _PROVER_SHARE
        outcome = as_large_identities(statement, domains, seconds) if argument is None else None
        if outcome is None:
            point = sampler.counterexample(examples=examples, seed=self.effort.seed, shrink=not self.is_planted)
            outcome = None if point is None else refutation(statement, domains, point)
        if outcome is None:
            outcome = given_citations(statement, argument, domains, seconds)
        return _Case(instance, statement, sampler, outcome)

    def _look_further(self) -> _Case | None:
        """The costlier searches for a counterexample, wherever no proof was found."""
        stuck = _unproved([*self.listed, *self.drawn])
        for case, seconds in self._sharing_time(stuck):
            point = case.sampler.recheck_integrals() if has_integral(case.statement) else None
            if point is None:
                point = distant_counterexample(case.statement, case.sampler.domains, seconds)
            if point is not None and (outcome := refutation(case.statement, case.sampler.domains, point)) is not None:
                return replace(case, outcome=outcome)
        return None

    def _sharing_time(self, cases: list[_Case]) -> Iterator[tuple[_Case, float]]:
        deadline = time.monotonic() + self.claim.seconds * _FURTHER_SHARE
        for done, case in enumerate(cases):
            yield case, max(deadline - time.monotonic(), 0) / (len(cases) - done)

    def _vacuity(self) -> str:
        """Refuses a claim that asserts nothing, and remarks on one that may assert nothing for some instance."""
        examined = self.listed or self.drawn
        unmet = [case for case in examined if not case.sampler.met_hypotheses and has_hypotheses(case.statement)]
        vacuous = []
        for case, seconds in self._sharing_time(unmet):
            try:
                require_satisfiable(case.statement, case.sampler.domains, seconds)
            except InputError:
                vacuous.append(case)
                if len(vacuous) == len(examined):
                    raise
        if vacuous:
            more = f" and {len(vacuous) - 1} more" * (len(vacuous) > 1)
            return f"vacuous{vacuous[0].which}{more}: the hypotheses never hold there"
        if len(unmet) == len(examined):
            return "it may be vacuous: no sample met the hypotheses, and no contradiction in them was found"
        return ""

    def _domains_for(self, statement: Statement) -> dict[str, Interval]:
        return replace(self.claim.plan, domains=self.domains).domains_for(statement)

    def _hunt(self) -> _Case | None:
        from hypothesis import strategies as st

        plan = self.claim.plan
        choices = plan.choices(thorough=self.effort.thorough)
        strategies = {name: st.sampled_from(list(listed.values())) for name, listed in choices.items()}
        strategies |= {name: given() if callable(given) else given for name, given in plan.strategies.items()}

        def examine(values: dict[str, Any]) -> _Case | None:
            # Hypothesis does not nest, so a drawn instance is sampled on its boundary only.
            self.drawn.append(self._examine(Instance(values, {name: str(values[name]) for name in values}), 0))
            return self.drawn[-1] if self.drawn[-1].outcome.verdict is Verdict.REFUTED else None

        draws, seed = self.effort.scaled(plan.draws), self.effort.seed
        return hunt(st.fixed_dictionaries(strategies), examine, examples=draws, seed=seed, shrink=not self.is_planted)

    def _refuted(self, case: _Case) -> Evidence:
        instance, outcome = case.instance, case.outcome
        values = {**instance.labels, **{name: str(value) for name, value in (outcome.witness or {}).items()}}
        if root := outcome.root:
            values[root.variable] = f"the root of {root.function} in [{root.lower}, {root.upper}]"
        witness = Witness(values, outcome.sides)
        evidence = Evidence(outcome.verdict, self._scope(), outcome.method, _cause(outcome), witness=witness)
        return evidence if self.is_planted else self._with_certificate(evidence, [case], case)

    def _with_certificate(self, evidence: Evidence, cases: list[_Case], shown: _Case) -> Evidence:
        """With the verdict and the statement that the kernel gives for these cases together."""
        labels = [str(case.instance) for case in cases if case.instance.labels]
        heading = Heading(self.claim.id, [used.id for used in self.claim.uses], labels, cases.index(shown))
        outcome = together([case.outcome for case in cases])
        if (replayed := certified(outcome, heading)) is None:
            return replace(evidence, verdict=Verdict.UNDECIDED, reason=outcome.reason)
        return replace(evidence, verdict=replayed[0], display=replayed[1], certified=replayed[2])

    def _supported(self) -> Evidence:
        examined = self.listed or self.drawn
        shown = max(reversed(examined[:3]), key=lambda case: _interest(case.statement))
        is_rigorous = self.listed and not (_unproved(self.listed) or self.claim.plan.samples_behind)
        verdict, reason = (Verdict.UNDECIDED, "") if is_rigorous else self._verdict_of_samples()
        methods = dict.fromkeys(case.outcome.method for case in examined if case.outcome.verdict is Verdict.PROVED)
        evidence = Evidence(
            verdict,
            scope=self._scope(),
            method="; ".join(list(filter(None, methods))[:3]) or "samples",
            reason="; ".join(filter(None, [reason, self._vacuity()])),
            display=None if is_rigorous else display(shown.statement, shown.sampler.domains, str(shown.instance)),
            proof=tuple(shown.outcome.lines),
            margin=self.tally.closest[1],
            samples=self.tally.supporting,
            doubles=(self.tally.doubles_agree, self.tally.in_doubles),
            invoked=tuple(used.id for used in self.claim.uses if used in self.invoked),
        )
        return self._with_certificate(evidence, self.listed, shown) if is_rigorous else evidence

    def _verdict_of_samples(self) -> tuple[Verdict, str]:
        examined = self.listed or self.drawn
        is_measured = any(node.op == "enclosed" for case in examined for node in postorder(case.statement))
        stuck = _unproved(examined)
        if not stuck:
            return Verdict.TESTED, ""
        reason = f"not proved{stuck[0].which}: {stuck[0].outcome.reason}"
        if suspect := next(filter(None, (case.sampler.suspect for case in stuck)), ""):
            return Verdict.UNDECIDED, f"{reason}; mpmath suggests that it fails at {suspect}"
        # mpmath takes a measured constant at its midpoint, which is no sample of the true value.
        is_sampled = (all if self.listed else any)(case.sampler.supporting for case in stuck)
        has_points = self.domains and is_sampled and not is_measured
        has_draws = not self.listed and len(stuck) < len(self.drawn)
        return Verdict.TESTED if has_points or has_draws else Verdict.UNDECIDED, reason

    def _scope(self) -> str:
        plan = self.claim.plan
        parts = [f"all {line.text}" for line in ranges(self.domains)]
        for name, listed in plan.choices(thorough=self.effort.thorough).items():
            labels = list(listed)
            if len(labels) > _MOST_LABELS:
                labels = [*labels[:3], "...", f"{labels[-1]} ({len(labels)} values)"]
            parts.append(f"{name} = {', '.join(labels)}" if len(labels) == 1 else f"{name} in {{{', '.join(labels)}}}")
        if plan.strategies:
            decided = len(self.drawn) - len(_unproved(self.drawn))
            parts.append(f"{'also ' * bool(self.listed)}tested on {decided} drawn {', '.join(plan.strategies)}")
        return "; ".join(filter(None, [*parts, plan.samples_behind])) or "as stated"


def _unproved(cases: list[_Case]) -> list[_Case]:
    return [case for case in cases if case.outcome.verdict is not Verdict.PROVED]


def _interest(statement: Statement) -> int:
    """The instance to show is the largest that is still easy to read."""
    size = written_size(statement)
    return size if size <= _READABLE_NODES else -size


def _cause(refutation: Outcome) -> str:
    """Its reason without the place, which the witness gives."""
    kind, _, rest = refutation.reason.partition(": ")
    return f"undefined: {rest}" if kind.startswith("undefined") else "violated"

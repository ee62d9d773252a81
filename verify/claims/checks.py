"""Checking one claim, or one of its planted errors, in this process."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verify.arithmetic import require_nonempty
from verify.claims.deciding import decide, measured_constants, refutation
from verify.claims.display import display, ranges, written_size
from verify.claims.hunting import Effort, hunt
from verify.claims.paper import Claim
from verify.claims.quantifiers import Instance
from verify.claims.results import Evidence, Witness
from verify.claims.sampling import Sampler, Tally
from verify.errors import InputError
from verify.formula import Interval, Statement, as_domains
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

_PROVER_SHARE = 1 / 3  # of the claim's time, so that the prover can give up and the samples still count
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


@dataclass
class _Check:
    claim: Claim
    effort: Effort
    domains: Mapping[str, Interval]
    wrong: Mapping[str, Any]
    is_planted: bool
    tally: Tally = field(default_factory=Tally)
    invoked: set[Any] = field(default_factory=set)
    listed: list[tuple[Instance, Statement, Outcome]] = field(default_factory=list)
    drawn: list[tuple[Instance, Statement, Outcome]] = field(default_factory=list)

    def run(self) -> Evidence:
        instances = self.claim.plan.instances(thorough=self.effort.thorough)
        for instance in instances:
            self.listed.append(self._examine(instance, self.effort.examples // len(instances)))
            if self.listed[-1][2].verdict is Verdict.REFUTED:
                return self._refuted(*self.listed[-1])
        found = self._hunt() if self.claim.plan.strategies else None
        return self._supported() if found is None else self._refuted(*found)

    def _examine(self, instance: Instance, examples: int) -> tuple[Instance, Statement, Outcome]:
        statement, argument = self.claim.stated(instance, self.wrong)
        if argument is not None and (missing := set(argument.sources) - {used.id for used in self.claim.uses}):
            raise InputError(f"its argument rests on {min(missing)}; add that claim to `uses`")
        self.invoked.update(argument.sources if argument is not None else ())
        domains = self._domains_for(statement)
        sampler = Sampler(statement, domains, self.tally, str(instance))
        point = sampler.counterexample(examples=examples, seed=self.effort.seed, shrink=not self.is_planted)
        outcome = None if point is None else refutation(statement, point)
        if outcome is None:
            outcome = decide(statement, argument, domains, seconds=self.claim.seconds * _PROVER_SHARE)
        return instance, statement, outcome

    def _domains_for(self, statement: Statement) -> dict[str, Interval]:
        return replace(self.claim.plan, domains=self.domains).domains_for(statement)

    def _hunt(self) -> tuple[Instance, Statement, Outcome] | None:
        from hypothesis import strategies as st

        plan = self.claim.plan
        choices = plan.choices(thorough=self.effort.thorough)
        strategies = {name: st.sampled_from(list(listed.values())) for name, listed in choices.items()}
        strategies |= {name: given() if callable(given) else given for name, given in plan.strategies.items()}

        def examine(values: dict[str, Any]) -> tuple[Instance, Statement, Outcome] | None:
            # Hypothesis does not nest, so a drawn instance is sampled on its boundary only.
            self.drawn.append(self._examine(Instance(values, {name: str(values[name]) for name in values}), 0))
            return self.drawn[-1] if self.drawn[-1][2].verdict is Verdict.REFUTED else None

        draws, seed = self.effort.scaled(plan.draws), self.effort.seed
        return hunt(st.fixed_dictionaries(strategies), examine, examples=draws, seed=seed, shrink=not self.is_planted)

    def _refuted(self, instance: Instance, statement: Statement, outcome: Outcome) -> Evidence:
        values = {**instance.labels, **{name: str(value) for name, value in (outcome.witness or {}).items()}}
        if root := outcome.root:
            values[root.variable] = f"the root of {root.function} in [{root.lower}, {root.upper}]"
        return Evidence(
            Verdict.REFUTED,
            scope=self._scope(),
            method=outcome.method,
            reason=outcome.reason,
            display=None if self.is_planted else display(statement, self._domains_for(statement), str(instance)),
            witness=Witness(values, outcome.sides),
        )

    def _supported(self) -> Evidence:
        examined = self.listed or self.drawn
        instance, statement, shown = max(reversed(examined[:3]), key=lambda one: _interest(one[1]))
        verdict, reason = self._verdict()
        methods = dict.fromkeys(outcome.method for *_, outcome in examined if outcome.verdict is Verdict.PROVED)
        return Evidence(
            verdict,
            scope=self._scope(),
            method="; ".join(list(filter(None, methods))[:3]) or "samples",
            reason=reason,
            display=display(statement, self._domains_for(statement), str(instance)),
            proof=tuple(shown.lines),
            margin=self.tally.closest[1],
            samples=self.tally.supporting,
            doubles=(self.tally.doubles_agree, self.tally.in_doubles),
            invoked=tuple(used.id for used in self.claim.uses if used.id in self.invoked),
        )

    def _verdict(self) -> tuple[Verdict, str]:
        plan, examined = self.claim.plan, self.listed or self.drawn
        is_measured = any(measured_constants(statement) for _, statement, _ in examined)
        stuck = [(instance, outcome) for instance, _, outcome in examined if outcome.verdict is not Verdict.PROVED]
        if not stuck:
            rigorous = Verdict.CERTIFIED if plan.listed or is_measured else Verdict.PROVED
            return rigorous if self.listed and not plan.samples_behind else Verdict.TESTED, ""
        instance, outcome = stuck[0]
        reason = f"not proved{f' for {instance}' if instance.labels else ''}: {outcome.reason}"
        if self.tally.suspect:
            return Verdict.UNDECIDED, f"{reason}; mpmath suggests that it fails at {self.tally.suspect}"
        # mpmath takes a measured constant at its midpoint, which is no sample of the true value.
        has_points = self.domains and self.tally.supporting and not is_measured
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
            decided = sum(outcome.verdict is Verdict.PROVED for *_, outcome in self.drawn)
            parts.append(f"{'also ' * bool(self.listed)}tested on {decided} drawn {', '.join(plan.strategies)}")
        return "; ".join(filter(None, [*parts, plan.samples_behind])) or "as stated"


def _interest(statement: Statement) -> int:
    """The instance to show is the largest that is still easy to read."""
    size = written_size(statement)
    return size if size <= _READABLE_NODES else -size

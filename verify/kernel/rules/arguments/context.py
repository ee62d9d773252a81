"""What has been shown so far, and the one way to add to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.rules.arguments.definedness import require_defined
from verify.kernel.rules.linear.branch import Branch, branch_of
from verify.kernel.rules.statements import Unproved, asserted, conjuncts
from verify.kernel.terms.building import Eq, floor
from verify.kernel.terms.domains import REALS, Interval
from verify.kernel.terms.rewriting import bare, fresh_name
from verify.kernel.terms.tree import Expr, Node, Statement, variable


class Judge(ABC):
    """Supplies the proofs that a context asks for, by search or from a certificate, and checks them."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    @abstractmethod
    def refute(self, branch: Branch, denial: Statement) -> None:
        """Raises `Unproved` unless a checked proof shows that the denial cannot hold in the branch."""


@dataclass(frozen=True)
class Context:
    """Facts that hold at an arbitrary point of the domains."""

    judge: Judge
    domains: Mapping[str, Interval] = field(default_factory=dict)
    facts: tuple[Statement, ...] = ()
    depth: int = 0

    @property
    def branch(self) -> Branch:
        return branch_of(self.facts, frozenset(name for name, span in self.domains.items() if span.integer))

    def assume(self, statement: Statement) -> Context:
        """The caller vouches that the statement is defined and true."""
        return replace(self, facts=(*self.facts, *conjuncts(asserted(bare(statement)))))

    def suppose(self, statement: Statement) -> Context:
        """The case in which a statement is true."""
        self.define(statement)
        return self.assume(statement)

    def introduce(self, /, **domains: Interval) -> Context:
        """Arbitrary new values for these names. What was known of the old ones is forgotten."""
        kept = tuple(fact for fact in self.facts if fact.variables.isdisjoint(domains))
        inner = replace(self, domains={**self.domains, **domains}, facts=kept)
        for name in sorted(domains):
            inner = inner.assume(domains[name].bounds_on(variable(name)))
        return inner

    def fresh(self, near: Node, interval: Interval | None = None) -> tuple[Context, Expr]:
        """A variable that is new to the context and to a formula."""
        taken = near.variables.union(self.domains, *(fact.variables for fact in self.facts))
        name = fresh_name("t", taken)
        return self.introduce(**{name: interval or REALS}), variable(name)

    def define(self, node: Node) -> None:
        """Raises `Unproved` unless the formula or statement is shown to be defined."""
        require_defined(self, bare(node))

    def show(self, statement: Statement) -> Context:
        """Raises `Unproved` unless the statement is shown to be defined and true."""
        core = bare(statement)
        if core.op == "and":
            context = self
            for part in statement.args:
                context = context.show(part)
            return context
        if core.op == "implies":
            self.suppose(statement.args[0]).show(statement.args[1])
        else:
            self.define(core)
            self.confirm(statement)
        return self.assume(core)

    def confirm(self, statement: Statement) -> None:
        """Raises `Unproved` unless the statement is shown to be true wherever it is defined."""
        core = bare(statement)
        denial, branch = asserted(core, true=False), self.branch
        try:
            if not (asserted(core) in branch.hypotheses or branch.is_absurd or branch.excludes(denial)):
                self.judge.refute(branch, denial)
        except (Unproved, Unresolved) as failure:
            raise Unproved(f"cannot show {statement}: {failure}") from None

    def confirm_whole(self, value: Expr) -> None:
        self.confirm(Eq(floor(value), value))

    def can_show(self, statement: Statement) -> bool:
        try:
            self.show(statement)
        except Unproved:
            return False
        return True

    def note(self, line: str) -> None:
        """A line of the readable proof."""
        self.judge.notes.append("  " * self.depth + line)

    def nested(self) -> Context:
        return replace(self, depth=self.depth + 1)

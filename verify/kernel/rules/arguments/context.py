"""What has been shown so far in an argument, and the ledger of what that still needs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.rules.linear.branch import Branch, branch_of
from verify.kernel.rules.statements import Unproved, asserted, conjuncts
from verify.kernel.terms.building import Eq, floor
from verify.kernel.terms.domains import REALS, Interval
from verify.kernel.terms.rewriting import bare, fresh_name
from verify.kernel.terms.tree import Expr, Node, Statement, variable


@dataclass(frozen=True, eq=False)
class Inference:
    """One step of an argument, as data. It claims nothing until its rule has accepted it."""

    statement: Statement
    rule: str
    options: Mapping[str, Any]


class Ledger:
    """Collects the branches that have to be empty. A search overrides it, to settle each as it comes."""

    def __init__(self, answers: Iterable[bool] = ()) -> None:
        self.branches: list[Branch] = []
        self._answers = list(answers)[::-1]

    def demand(self, branch: Branch, denial: Statement) -> None:
        self.branches.append(branch.extended(denial))

    def attempt(self, action: Callable[[], object]) -> bool:
        """Whether a rule may count on something that it can also do without. The certificate says which."""
        if is_tried := self._answers.pop():
            action()
        return is_tried

    def resolve(self, context: Context, inference: Inference) -> Inference:
        return inference


@dataclass(frozen=True)
class Context(ABC):
    """Facts that hold at an arbitrary point of the domains, once the ledger's branches are shown to be empty."""

    ledger: Ledger
    domains: Mapping[str, Interval] = field(default_factory=dict)
    facts: tuple[Statement, ...] = ()

    @abstractmethod
    def define(self, node: Node) -> None:
        """Demand that the formula or statement is defined."""

    @abstractmethod
    def establish(self, inference: Inference) -> Context:
        """The context with what the inference shows."""

    @property
    def branch(self) -> Branch:
        return branch_of(self.facts, frozenset(name for name, span in self.domains.items() if span.integer))

    def assume(self, statement: Statement) -> Context:
        """The rule that calls this vouches that the statement is defined and true."""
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
        name = fresh_name("t", near.variables.union(self.domains, *(fact.variables for fact in self.facts)))
        return self.introduce(**{name: interval or REALS}), variable(name)

    def show(self, statement: Statement) -> Context:
        """Demand that the statement is defined and true."""
        if statement.op == "and":
            context = self
            for part in statement.args:
                context = context.show(part)
            return context
        if statement.op == "implies":
            self.suppose(statement.args[0]).show(statement.args[1])
        else:
            self.define(statement)
            self.confirm(statement)
        return self.assume(statement)

    def confirm(self, statement: Statement) -> None:
        """Demand that the statement is true wherever it is defined."""
        core = bare(statement)
        denial, branch = asserted(core, true=False), self.branch
        try:
            if not (asserted(core) in branch.hypotheses or branch.is_absurd or branch.excludes(denial)):
                self.ledger.demand(branch, denial)
        except (Unproved, Unresolved) as failure:
            raise Unproved(f"cannot show {statement}: {failure}") from None

    def confirm_whole(self, value: Expr) -> None:
        self.confirm(Eq(floor(value), value))

    def can_show(self, statement: Statement) -> bool:
        return self.ledger.attempt(lambda: self.show(statement))

"""Statements that hold throughout their domains, used at particular values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.errors import InputError
from verify.formula import Expr, ExprLike, Interval, Statement, as_domains, as_expr, substitute, variable
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.statements import Unproved
from verify.prover.deduction.arguments import Argument, Step, because, instantiate


@dataclass(frozen=True)
class Fact(Step):
    """Another claim, at values that have to be shown to lie in its domains. ``claim.at(...)`` makes one."""

    source: Any
    statement: Statement
    domains: Mapping[str, Interval]
    values: Mapping[str, Expr]
    argument: Argument | None = None

    @property
    def facts(self) -> tuple["Fact", ...]:
        return (self,)

    @property
    def label(self) -> str:
        return str(getattr(self.source, "id", self.source))

    def establish(self, context: Context) -> Context:
        if not self.statement.variables <= self.domains.keys() <= self.values.keys():
            raise InputError(f"{self.label} is cited without a domain and a value for each of its variables")
        context.note(f"{substitute(self.statement, self.values)}, from {self.label}")
        try:
            return instantiate(context, self.statement, self.domains, self.values)
        except Unproved as failure:
            raise Unproved(f"{self.label} may not apply: {failure}") from None


@dataclass(frozen=True)
class Lemma:
    """A statement that is proved on the spot, for all values of some variables."""

    argument: Argument
    domains: Mapping[str, Interval]

    def at(self, /, **values: ExprLike) -> Step:
        """The lemma at particular values. Variables left out keep their names."""
        if unknown := values.keys() - self.domains.keys():
            raise InputError(f"the lemma has no variable {min(unknown)}")
        return _Use(self, {name: as_expr(values.get(name, variable(name))) for name in self.domains})


@dataclass(frozen=True)
class _Use(Step):
    lemma: Lemma
    values: Mapping[str, Expr]

    @property
    def facts(self) -> tuple[Fact, ...]:
        return self.lemma.argument.facts

    def establish(self, context: Context) -> Context:
        argument, domains = self.lemma.argument, self.lemma.domains
        stands_alone = argument.statement.variables <= domains.keys()
        argument.establish(
            (Context(context.judge, depth=context.depth) if stands_alone else context).introduce(**domains)
        )
        return instantiate(context, argument.statement, domains, self.values)


def lemma(statement: Statement | Argument, /, **domains: Interval | str) -> Lemma:
    """A statement to be proved for all values of these variables, and then used at any of them.

    >>> from verify import because, exp, positive, reals, symbols
    >>> t, x = symbols("t x")
    >>> gap = lemma(t + 1 / t >= 2, t=positive())
    >>> because(exp(x) + exp(-x) >= 2, gap.at(t=exp(x))).decide({"x": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return Lemma(statement if isinstance(statement, Argument) else because(statement), as_domains(domains))

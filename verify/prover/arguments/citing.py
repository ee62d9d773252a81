"""Statements that hold throughout their domains, used at particular values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.errors import InputError
from verify.formula import TRUE, Expr, ExprLike, Interval, Statement, as_domains, as_expr, variable
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.terms.domains import Box
from verify.prover.arguments.argument import Argument, Citation
from verify.prover.arguments.logic import because
from verify.prover.findings import box_for


def citation(
    claim: Any, statement: Statement, domains: Box, values: Mapping[str, Expr], argument: Argument | None = None
) -> Citation:
    """A claim's statement, at values that have to be shown to lie in its domains."""
    source = str(getattr(claim, "id", claim))
    if not statement.variables <= domains.keys() <= values.keys():
        raise InputError(f"{source} is cited without a domain and a value for each of its variables")
    options = {"domains": box_for(statement, domains), "values": values, "source": source}
    return Citation(statement, "cite", options, claim, argument)


@dataclass(frozen=True)
class Lemma:
    """A statement that is proved on the spot, for all values of some variables."""

    argument: Argument
    domains: Mapping[str, Interval]

    def at(self, /, **values: ExprLike) -> Inference:
        """The lemma at particular values. Variables left out keep their names."""
        if unknown := values.keys() - self.domains.keys():
            raise InputError(f"the lemma has no variable {min(unknown)}")
        exact = {name: as_expr(values.get(name, variable(name))) for name in self.domains}
        return Inference(
            self.argument.statement, "lemma", {"reason": self.argument, "domains": self.domains, "values": exact}
        )


def lemma(statement: Statement | Argument, /, **domains: Interval | str) -> Lemma:
    """A statement to be proved for all values of these variables, and then used at any of them.

    >>> from verify import because, exp, positive, reals, symbols
    >>> t, x = symbols("t x")
    >>> gap = lemma(t + 1 / t >= 2, t=positive())
    >>> because(exp(x) + exp(-x) >= 2, gap.at(t=exp(x))).decide({"x": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return Lemma(
        statement if isinstance(statement, Argument) else because(statement), box_for(TRUE, as_domains(domains))
    )

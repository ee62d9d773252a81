"""Integrals at a sample point, certified. Quadrature can miss a narrow peak, so its word supports nothing."""

from typing import Any

from verify.certificates.writing import Step
from verify.claims.strategies import Point
from verify.formula import BINDERS, Expr, Node, Statement, enclosed, fold, postorder, substitute
from verify.kernel.rules.refutation_rules import at, false_in_balls, measured_integrals
from verify.kernel.terms.rewriting import bare
from verify.prover.combined import CONFIRMING_BITS
from verify.replaying.measurements import integral_of


def has_integral(node: Node) -> bool:
    return any(part.op == "integral" for part in postorder(node))


def with_integrals_enclosed(statement: Statement, point: Point) -> Statement:
    return _enclosed(statement, point)[0]


def refutation_by_integrals(statement: Statement, point: Point) -> Step:
    """The steps that refute the statement, if it is false with its integrals measured."""
    integrals = Step(
        measured_integrals,
        {"integrals": _enclosed(statement, point)[1]},
        [Step(false_in_balls, {"bits": CONFIRMING_BITS})],
    )
    return Step(at, {"values": point}, [integrals])


def _enclosed(statement: Statement, point: Point) -> tuple[Statement, list[tuple[Node, Expr]]]:
    """The statement at the point, with a measurement for each integral that is not inside another binder."""
    values: dict[Node, Expr] = {}

    def combine(node: Expr, args: list[Any]) -> Any:
        if node.op == "integral":
            values[node] = enclosed("I", integral_of(node))
        return values[node] if node in values else node.with_args(*args or node.args)

    there = fold(bare(substitute(statement, point)), combine, lambda node: () if node.op in BINDERS else node.args)
    return there, list(values.items())

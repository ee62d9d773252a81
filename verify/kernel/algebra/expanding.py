"""Large identities, multiplied out by FLINT with each function's value as an unknown."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import mod

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.algebra.polynomials import TooLarge
from verify.kernel.algebra.questions import simplify
from verify.kernel.numbers.arithmetic import RING
from verify.kernel.terms.building import Eq
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.tree import Expr, Node, Statement, fold, postorder

_POWERS = frozenset(range(65))
_MOST_UNKNOWNS = 200
_MOST_PAIRS = 10**7  # of terms, in one product


@lru_cache(maxsize=32)  # a search asks, and then the replay of its step
def all_vanish(*formulas: Expr) -> bool:
    """True only if each formula is zero wherever they are all defined.

    >>> from verify.formula import parse
    >>> all_vanish(parse("(x + sqrt(2)/pi)^2 pi^2 - 2 - x pi (x pi + 4 sin(pi/4))")), all_vanish(parse("x/x^2 - 1"))
    (True, False)
    """
    whole = fold(Statement("and", tuple(Eq(formula, 0) for formula in formulas)), _with_exact_constants, _operands)
    nodes = [node for node in postorder(whole, _operands) if isinstance(node, Expr)]
    unknowns = [node for node in nodes if node.op != "number" and not _operands(node)]
    if len(unknowns) > _MOST_UNKNOWNS:
        raise TooLarge("there are too many unknowns")
    ring = fmpq_mpoly_ctx.get(("u", 2 * len(unknowns) + 1))
    generators, inverses = ring.gens()[: len(unknowns)], ring.gens()[len(unknowns) : -1]
    values = dict(zip(unknowns, generators, strict=True))
    roots = (node for node in unknowns if node.op == "sqrt" and node.args[0].op == "number")
    zeros = [values[root] ** 2 - to_fmpq(root.args[0].payload) for root in roots]
    for node in (node for node in nodes if node not in values):
        parts = [values[part] for part in node.args]
        if node.op == "number":
            values[node] = ring.constant(to_fmpq(node.payload))
        elif node.op == "div":
            values[node] = _product(parts[0], _inverse(parts[1], generators, inverses, zeros))
        elif node.op == "pow":
            values[node] = reduce(_product, [parts[0]] * int(node.args[1].payload), ring.constant(1))
        else:
            values[node] = _product(*parts) if node.op == "mul" else RING[node.op](*parts)
    return all(reduce(mod, zeros, values[equation.args[0]]).is_zero() for equation in whole.args)


def _operands(node: Node) -> tuple[Node, ...]:
    is_whole_power = node.op == "pow" and node.args[1].op == "number" and node.args[1].payload in _POWERS
    return node.args if is_whole_power or node.op in (*RING, "div", "eq", "and") else ()


def _with_exact_constants(node: Expr, operands: list[Node]) -> Node:
    """Such as sqrt(2)/2 for sin(3 pi/4)."""
    return node.with_args(*operands) if operands else simplify(node) if node.args and not node.variables else node


def _product(one: fmpq_mpoly, other: fmpq_mpoly) -> fmpq_mpoly:
    if len(one) * len(other) > _MOST_PAIRS:
        raise TooLarge("the product grows too large")
    return one * other


def _inverse(
    divisor: fmpq_mpoly, generators: Sequence[fmpq_mpoly], inverses: Sequence[fmpq_mpoly], zeros: list[fmpq_mpoly]
) -> fmpq_mpoly:
    """The divisor is not zero, so none of its factors is, and each has an inverse. Adds that fact to the zeros."""
    if len(divisor) != 1:
        raise TooLarge("a denominator is not a single term")
    ((powers, coefficient),) = divisor.terms()
    result = divisor.context().constant(1 / coefficient)
    for power, unknown, inverse in zip(powers, (*generators, *inverses), (*inverses, *generators), strict=False):
        if power:
            result *= inverse**power
            zeros += [unknown * inverse - 1] * (unknown * inverse - 1 not in zeros)
    return result

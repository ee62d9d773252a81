"""Exact arithmetic that checks every domain, and the exact sign of a constant."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from verify.errors import InputError
from verify.kernel.algebra.forms import Form
from verify.kernel.algebra.knowledge import PATIENT_BITS, QUICK_BITS, numeric_sign
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.numbers.arithmetic import Arithmetic, Undefined, Unresolved
from verify.kernel.numbers.evaluation import evaluate, guarded, truth
from verify.kernel.numbers.spans import NONNEGATIVE, NONZERO, NULL, SIGNS_OF, Signs
from verify.kernel.terms.tree import Expr, ExprLike, Statement


class Exact(Arithmetic[Form]):
    """Values are exact forms, so sqrt(1 - sin(pi/2)) is 0 and tan(pi/2) is undefined.

    >>> from verify.formula import parse
    >>> evaluate(parse("sqrt(1 - sin(x)) + 4 cos(x/2)^2"), Exact(), {"x": parse("pi/2")}).rational
    Fraction(2, 1)
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Exact)

    def __hash__(self) -> int:
        return hash(Exact)

    def number(self, value: Fraction) -> Form:
        return Form.number(value)

    def accept(self, value: Any) -> Form:
        if not isinstance(value, Form):
            raise InputError(f"a {type(value).__name__} is not exact; pass a Fraction or a formula")
        return value

    def operation(self, op: str) -> Callable[..., Form]:
        return _operation(op)

    def compare(self, op: str, left: Form, right: Form) -> bool | None:
        signs = Normalizer().signs(left - right)
        return True if signs <= SIGNS_OF[op] else None if signs & SIGNS_OF[op] else False

    def whole(self, value: Form) -> int:
        known = Normalizer()
        floor = known.apply("floor", value)
        _require(known.signs(value - floor), NULL, "a count that is not a whole number")
        if floor.rational is None:
            raise Unresolved("a count is too large to find")
        return int(floor.rational)


def _require(signs: Signs, wanted: Signs, fault: str) -> None:
    if not signs <= wanted:
        raise Unresolved(f"possibly {fault}") if signs & wanted else Undefined(fault)


def _require_power(known: Normalizer, base: Form, exponent: Form) -> None:
    signs = known.signs(base)
    needs = [(known.signs(exponent), NONNEGATIVE, "a negative power of zero")] if 0 in signs else []
    if -1 in signs:
        fraction = known.signs(exponent - known.apply("floor", exponent))
        needs.append((fraction, NULL, "a fractional power of a negative number"))
    for found, wanted, fault in needs:
        _require(found if len(signs) == 1 else found | wanted, wanted, fault)


@cache
def _operation(op: str) -> Callable[..., Form]:
    return lru_cache(maxsize=1024)(guarded(op, Exact(), partial(_applied, op)))


def _applied(op: str, *values: Form) -> Form:
    known = Normalizer()
    if op == "div":
        _require(known.signs(values[1]), NONZERO, "division by zero")
    elif op == "pow":
        _require_power(known, *values)
    return known.apply(op, *values)


@lru_cache(maxsize=4096)
def sign(constant: Expr) -> int | None:
    """The sign of a constant, or None if it cannot be told. Raises `Undefined` if it is certainly not a real number.

    >>> from verify.formula import parse
    >>> sign(parse("log(cos(1/10^6))")), sign(parse("4 atan(1/5) - atan(1/239) - pi/4"))
    (-1, 0)
    """
    if (found := numeric_sign(constant, QUICK_BITS)) is not None:
        return found
    try:
        signs = Normalizer().signs(evaluate(constant, Exact()))
    except Unresolved:
        return numeric_sign(constant, PATIENT_BITS)
    return min(signs) if len(signs) == 1 else None


def holds(statement: Statement, point: Mapping[str, ExprLike] | None = None) -> bool:
    """Whether the statement is true at an exact point. Raises `Undefined` or `Unresolved`.

    >>> from verify.formula import parse, parse_statement
    >>> holds(parse_statement("sin(x) < 1"), {"x": parse("pi/2")})
    False
    """
    return bool(truth(statement, Exact(), point))

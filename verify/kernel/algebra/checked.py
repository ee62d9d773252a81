"""Exact arithmetic that checks every domain, and the exact sign of a constant."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from verify.errors import InputError
from verify.kernel.algebra.forms import UNITY, Form
from verify.kernel.algebra.knowledge import PATIENT_BITS, QUICK_BITS, numeric_sign
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.numbers.arithmetic import Arithmetic, Undefined, Unresolved
from verify.kernel.numbers.evaluation import evaluate, truth
from verify.kernel.numbers.spans import NONNEGATIVE, NONZERO, NULL, POSITIVE, SIGNS_OF, Signs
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
        return partial(_checked, op)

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


@lru_cache(maxsize=4096)
def _checked(op: str, *values: Form) -> Form:
    known = Normalizer()
    match op, *values:
        case "div", _, Form() as bottom:
            _require(known.signs(bottom), NONZERO, "division by zero")
        case "sqrt", Form() as value:
            _require(known.signs(value), NONNEGATIVE, "the square root of a negative number")
        case "log", Form() as value:
            _require(known.signs(value), POSITIVE, "the logarithm of a number that is not positive")
        case "tan", Form() as value:
            _require(known.signs(known.apply("cos", value)), NONZERO, "a pole of the tangent")
        case "asin" | "acos", Form() as value:
            _require(known.signs(UNITY - value * value), NONNEGATIVE, "an arcsine or arccosine outside [-1, 1]")
        case "acosh", Form() as value:
            _require(known.signs(value - UNITY), NONNEGATIVE, "an inverse hyperbolic cosine below 1")
        case "atanh", Form() as value:
            _require(known.signs(UNITY - value * value), POSITIVE, "an inverse hyperbolic tangent outside (-1, 1)")
        case "pow", Form() as base, Form() as exponent:
            _require_power(known, base, exponent)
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

"""Evaluation as users ask for it: from text too, and exactly where balls cannot tell."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from verify.arithmetic import enclosure
from verify.arithmetic.enclosure import Enclosure
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import Expr, ExprLike, Statement, as_expr, parse, parse_statement
from verify.kernel.numbers import evaluation
from verify.kernel.numbers.arithmetic import Arithmetic, Unresolved
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.evaluation import Values
from verify.limits import NUMBER_DIGITS

T = TypeVar("T")


def _values(values: Values | None) -> Values:
    if not isinstance(values, Mapping | None):
        raise InputError(f'the values are a mapping such as {{"x": 1}}, not {values!r}')
    return values or {}


def _formula(formula: ExprLike | str, values: Values) -> Any:
    return parse(formula, values) if isinstance(formula, str) else as_expr(formula)


def evaluate(formula: ExprLike | str, arithmetic: Arithmetic[T], values: Values | None = None) -> T:
    """The formula's value. ``values`` holds integers, fractions, constant formulas, or the arithmetic's own numbers.

    >>> from verify import Doubles
    >>> float(evaluate("x^2 + 1/4", Doubles(), {"x": 3}))
    9.25
    """
    return evaluation.evaluate(_formula(formula, _values(values)), arithmetic, values)


@recorded
def enclose(formula: ExprLike | str, values: Values | None = None, *, digits: int = 15) -> Enclosure:
    """The formula's value to these digits. One that cannot be told from zero comes as a narrow enclosure around zero.

    >>> enclose("pi", digits=10).text(10)
    '3.141592654'
    """
    return enclosure.enclose(_formula(formula, _values(values)), values, digits=NUMBER_DIGITS.check(digits))


def truth(statement: Statement | str, arithmetic: Arithmetic[Any], values: Values | None = None) -> Any:
    """Whether the statement holds. Raises ``Unresolved`` where that cannot be told.

    Balls cannot show an equality, so at an exact point they fall back on exact arithmetic.

    >>> truth("sin(x)^2 + cos(x)^2 = 1", Balls(200), {"x": 1})
    True
    """
    given = _values(values)
    statement = parse_statement(statement, given) if isinstance(statement, str) else statement
    if not isinstance(statement, Statement):
        raise InputError(f"{statement!r} is not a statement; for an equation write Eq(a, b)")
    try:
        return evaluation.truth(statement, arithmetic, given)
    except Unresolved:
        if isinstance(arithmetic, Balls) and all(isinstance(value, int | Fraction | Expr) for value in given.values()):
            from verify.kernel.algebra import holds

            with suppress(Unresolved):
                return holds(statement, given)
        raise

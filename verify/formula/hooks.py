"""How the kernel's terms print, and how they meet Python's and SymPy's values."""

import math
import numbers
import sys
from decimal import Decimal
from fractions import Fraction

from verify.errors import InputError
from verify.formula.python_source import decides_a_formula, is_ours, typed_decimal
from verify.formula.text import to_text, written_size
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.tree import HOOKS, Expr, Node, as_expr, number

_SHALLOW, _MOST_WRITTEN = 8, 500_000


def _text(node: Node) -> str:
    """A few shared parts can be longer, written out, than memory holds. A shallow tree needs no count."""
    is_short = node.depth <= _SHALLOW or written_size(node) <= _MOST_WRITTEN
    return to_text(node) if is_short else "(too long to print)"


def _latex(node: Node) -> str:
    from verify.formula.latex import to_latex

    return to_latex(node)


def _foreign(value: object) -> Expr | None:
    if isinstance(value, Decimal) and value.is_finite():
        return number(Fraction(value))
    if isinstance(value, float) and math.isfinite(value):
        return number(typed_decimal(value, sys._getframe()))
    if "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Expr):
        from verify.formula.symbolic import from_sympy

        return as_expr(from_sympy(value))
    if isinstance(value, numbers.Real) and value == value and abs(value) != math.inf:
        raise InputError(f"{value!r} is not an exact number; from_float(x) takes a computed float at its binary value")
    return None


def _equals(formula: Expr, other: object) -> bool:
    """Two trees differ, but their values may not: Python must not choose a piece on that."""
    caller = sys._getframe(2)
    if is_ours(caller) or not (isinstance(other, Expr | numbers.Number) or hasattr(other, "free_symbols")):
        return False
    mine, theirs = (rational_value(side) if isinstance(side, Expr) else side for side in (formula, other))
    if mine is not None and isinstance(theirs, numbers.Number):
        return bool(mine == theirs)
    if (formula.variables and isinstance(other, numbers.Number)) or decides_a_formula(caller):
        raise InputError(
            f"Python cannot decide whether {formula} equals {other}; write Eq(a, b) or Ne(a, b), and where(Eq(a, b), "
            "then, otherwise) for a choice. `is` compares two formulas as written"
        )
    return False


def _refusal_to_sympy(node: Node) -> Exception:
    """SymPy's operators catch this and defer to ours; its functions would simplify the formula as they go."""
    from sympy import SympifyError

    return SympifyError(f"{node}; use the functions of verify (from verify import sin), or call to_sympy first")


def install() -> None:
    HOOKS.text, HOOKS.latex, HOOKS.foreign, HOOKS.equals = _text, _latex, _foreign, _equals
    HOOKS.refusal_to_sympy = _refusal_to_sympy

"""Formulas and statements from text, Python and SymPy, and back. The terms themselves are the kernel's."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

import lazy_loader

from verify.formula.binders import integral, iterate, limit, summation
from verify.formula.differentiation import diff
from verify.formula.domains import (
    as_domains,
    closed,
    integers,
    left_open,
    open_interval,
    parse_domain,
    parse_interval,
    positive,
    reals,
    right_open,
)
from verify.formula.functions import (
    Max,
    Min,
    Piecewise,
    Rational,
    define,
    enclosed,
    from_float,
    named,
    number,
    read_decimal,
    symbols,
)
from verify.formula.hooks import install
from verify.formula.parser import parse, parse_statement
from verify.formula.text import integer_text, to_text
from verify.formula.vocabulary import UNARY_FUNCTIONS
from verify.kernel.operations.special import gamma, polygamma
from verify.kernel.terms.building import (
    FALSE,
    ONE,
    TRUE,
    UNDEFINED,
    ZERO,
    And,
    E,
    Eq,
    Implies,
    Ne,
    Not,
    Or,
    acos,
    acosh,
    asin,
    asinh,
    atan,
    atanh,
    between,
    cbrt,
    ceil,
    cos,
    cosh,
    erf,
    exp,
    floor,
    log,
    oo,
    pi,
    sign,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
    total,
    where,
)
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.rationals import from_fmpq, rational_value, to_fmpq
from verify.kernel.terms.rewriting import fresh_name, plain, substitute
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES, RELATIONS
from verify.kernel.terms.tree import (
    Expr,
    ExprLike,
    Node,
    Statement,
    apply,
    as_expr,
    connect,
    fold,
    postorder,
    relation,
    variable,
)

if TYPE_CHECKING:
    from verify.formula.latex import to_latex
    from verify.formula.symbolic import from_sympy, to_sympy

install()
__getattr__, _, _ = lazy_loader.attach(
    __name__, submod_attrs={"latex": ["to_latex"], "symbolic": ["from_sympy", "to_sympy"]}
)

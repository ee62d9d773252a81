"""A formula's numerator, denominator, factors, coefficients and signs, for the search and for targets."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpq_mpoly

from verify.kernel.algebra.forms import Form
from verify.kernel.algebra.normal import Domains
from verify.kernel.algebra.questions import normalizer_for
from verify.kernel.algebra.quotients import flint_quotient, form_coefficients, typed_form
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.spans import ANY_SIGN, Signs
from verify.kernel.terms.rationals import from_fmpq
from verify.kernel.terms.tree import Expr, Statement


def _form(formula: Expr, domains: Domains | None, *, rewrite: bool) -> Form:
    try:
        return normalizer_for(formula, domains).form(formula) if rewrite else typed_form(formula)
    except (Undefined, Unresolved):
        return Form.atom("written", formula)


def as_fraction(formula: Expr, domains: Domains | None = None, *, rewrite: bool = False) -> tuple[Expr, Expr]:
    """A numerator, and a denominator that is not zero wherever the formula is defined.

    Functions stay as typed, but for the tangent; ``rewrite`` puts them in normal form too.

    >>> from verify.formula import parse
    >>> as_fraction(parse("exp(-x) - 1/(1 + x)"))
    (x*exp(-x) + exp(-x) - 1, x + 1)
    """
    form = _form(formula, domains, rewrite=rewrite)
    return Form(form.top).to_expr(), Form(form.bottom).to_expr()


def factor(
    formula: Expr, domains: Domains | None = None, *, rewrite: bool = False
) -> tuple[Fraction, list[tuple[Expr, int]]]:
    """A rational, and factors with their powers, which are negative for the denominator.

    >>> from verify.formula import parse
    >>> factor(parse("2 tan(x) - 2 sin(x)"))
    (Fraction(-2, 1), [(sin(x), 1), (cos(x) - 1, 1), (cos(x), -1)])
    """
    content, factors = _form(formula, domains, rewrite=rewrite).factors
    return from_fmpq(content), [(Form(piece).to_expr(), power) for piece, power in factors]


def coefficients(formula: Expr, name: str) -> list[Expr] | None:
    """Its coefficients as a polynomial in one variable, the constant one first; None if it is not seen to be one.

    >>> from verify.formula import parse
    >>> coefficients(parse("(x + pi)^2/a"), "x")
    [pi^2/a, 2*pi/a, 1/a]
    """
    return form_coefficients(_form(formula, None, rewrite=True), name)


def as_polynomials(
    formula: Expr, domains: Domains | None = None, *, rewrite: bool = True
) -> tuple[fmpq_mpoly, fmpq_mpoly, list[Expr]]:
    """The numerator and denominator as FLINT polynomials, and the formula that each generator stands for.

    >>> from verify.formula import parse
    >>> top, bottom, atoms = as_polynomials(parse("x + 1/sin(x)"))
    >>> from_polynomial(top, atoms)
    x*sin(x) + 1
    """
    return flint_quotient(_form(formula, domains, rewrite=rewrite))


def from_polynomial(polynomial: fmpq_mpoly, atoms: Sequence[Expr]) -> Expr:
    """The formula that a polynomial from `as_polynomials` stands for."""
    generators = [Form.atom("written", atom) for atom in atoms]
    return Form.sum(
        Form.number(value) * Form.product(atom ** int(n) for atom, n in zip(generators, exponents, strict=False))
        for exponents, value in polynomial.terms()
    ).to_expr()


def known_sign(formula: Expr, domains: Domains | None = None, *, given: Iterable[Statement] = ()) -> Signs:
    """The signs that the formula may take where it is defined, as far as its factors and their ranges show.

    >>> from verify.formula import closed, parse
    >>> sorted(known_sign(parse("(x - x^2) sin(pi x)"), {"x": closed(0, 1)}))
    [0, 1]
    """
    with suppress(Undefined, Unresolved):
        known = normalizer_for(formula, domains, given)
        return known.signs(known.form(formula))
    return ANY_SIGN

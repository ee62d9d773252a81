"""A formula as a quotient of polynomials: its numerator, denominator, factors and coefficients."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq_mpoly

from verify.kernel.algebra.factoring import Generators
from verify.kernel.algebra.forms import PI, Form, atom_expr
from verify.kernel.algebra.normal import Domains
from verify.kernel.algebra.polynomials import NOTHING, Atom
from verify.kernel.algebra.questions import normalizer_for
from verify.kernel.numbers.arithmetic import RING, Undefined, Unresolved
from verify.kernel.terms.building import cos, sin
from verify.kernel.terms.rationals import from_fmpq
from verify.kernel.terms.rewriting import plain
from verify.kernel.terms.tree import Expr, Node, fold, variable

_MAX_DEGREE = 2000


def _form(formula: Expr, domains: Domains | None, *, rewrite: bool) -> Form:
    try:
        if rewrite:
            return normalizer_for(formula, domains).form(formula)
        return fold(plain(formula), _as_typed, _field_operands)
    except (Undefined, Unresolved):
        return Form.atom("written", formula)


def _field_operands(node: Node) -> tuple[Node, ...]:
    return node.args if node.op in RING or node.op in ("div", "pow") else ()


def _as_typed(node: Expr, values: list[Form]) -> Form:
    match node.op:
        case "number":
            return Form.number(node.payload)
        case "variable":
            return Form.atom("variable", node)
        case "pi":
            return PI
        case "div":
            return values[0] / values[1]
        case "tan":
            return Form.atom("written", sin(node.args[0])) / Form.atom("written", cos(node.args[0]))
        case "pow" if (whole := values[1].rational) is not None and whole.denominator == 1:
            return values[0] ** int(whole)
    return RING[node.op](*values) if node.op in RING else Form.atom("written", node)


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


def form_coefficients(form: Form, name: str) -> list[Expr] | None:
    groups = form.top.by_powers_of(Atom("variable", variable(name)))
    degree = int(max(groups, default=0))
    if degree > _MAX_DEGREE or any(name in part.variables for part in (form.bottom, *groups.values())):
        return None
    return [Form.quotient(groups.get(power, NOTHING), form.bottom).to_expr() for power in range(degree + 1)]


def as_polynomials(
    formula: Expr, domains: Domains | None = None, *, rewrite: bool = True
) -> tuple[fmpq_mpoly, fmpq_mpoly, list[Expr]]:
    """The numerator and denominator as FLINT polynomials, and the formula that each generator stands for.

    >>> from verify.formula import parse
    >>> top, bottom, atoms = as_polynomials(parse("x + 1/sin(x)"))
    >>> from_polynomial(top, atoms)
    x*sin(x) + 1
    """
    form = _form(formula, domains, rewrite=rewrite)
    flint = Generators(form.top, form.bottom)
    atoms = [atom_expr(atom, Fraction(1, root)) for atom, root in flint.roots.items()]
    return flint.to_flint(form.top), flint.to_flint(form.bottom), atoms


def from_polynomial(polynomial: fmpq_mpoly, atoms: Sequence[Expr]) -> Expr:
    """The formula that a polynomial from `as_polynomials` stands for."""
    generators = [Form.atom("written", atom) for atom in atoms]
    return Form.sum(
        Form.number(value) * Form.product(atom ** int(n) for atom, n in zip(generators, exponents, strict=False))
        for exponents, value in polynomial.terms()
    ).to_expr()

"""A formula as a quotient of polynomials in its functions, which stay as typed but for the tangent."""

from fractions import Fraction

from flint import fmpq_mpoly

from verify.kernel.algebra.factoring import Generators
from verify.kernel.algebra.forms import PI, Form, atom_expr
from verify.kernel.algebra.polynomials import NOTHING, Atom
from verify.kernel.numbers.arithmetic import RING, Undefined, Unresolved
from verify.kernel.terms.building import cos, sin
from verify.kernel.terms.rewriting import plain
from verify.kernel.terms.tree import Expr, Node, fold, variable

_MAX_DEGREE = 2000


def typed_form(formula: Expr) -> Form:
    try:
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


def form_coefficients(form: Form, name: str) -> list[Expr] | None:
    groups = form.top.by_powers_of(Atom("variable", variable(name)))
    degree = int(max(groups, default=0))
    if degree > _MAX_DEGREE or any(name in part.variables for part in (form.bottom, *groups.values())):
        return None
    return [Form.quotient(groups.get(power, NOTHING), form.bottom).to_expr() for power in range(degree + 1)]


def flint_quotient(form: Form) -> tuple[fmpq_mpoly, fmpq_mpoly, list[Expr]]:
    """The numerator and denominator as FLINT polynomials, and the formula that each generator stands for."""
    flint = Generators(form.top, form.bottom)
    atoms = [atom_expr(atom, Fraction(1, root)) for atom, root in flint.roots.items()]
    return flint.to_flint(form.top), flint.to_flint(form.bottom), atoms

"""A formula that depends on one linear form alone, such as sqrt(x2 - x1), is a problem in one dimension."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verify.formula import Expr, fold, number, postorder, rational_value, to_fmpq, variable
from verify.relu.geometry.planes import Plane
from verify.relu.geometry.polytopes import Affine
from verify.relu.geometry.surds import as_fraction


@dataclass(frozen=True)
class RidgeFunction:
    """The formula is ``profile``, with the variable ``name`` standing for ``form``."""

    profile: Expr
    name: str
    form: Affine


def ridge_of(formula: Expr, names: Sequence[str]) -> RidgeFunction | None:
    """
    >>> from verify.formula import parse
    >>> ridge_of(parse("sin(x1 + x2)/(3 - 2*x1 - 2*x2)"), ["x1", "x2"]).name, ridge_of(parse("x1*x2"), ["x1", "x2"])
    ('x1 + x2', None)
    """
    forms = _largest_affine_parts(formula, names)
    slopes = [form.gradient for form in forms.values() if any(form.gradient)]
    if len({frozenset([plane, -plane]) for plane in (Plane.of(slope, 0) for slope in slopes)}) != 1:
        return None
    direction = max((Plane.of(slopes[0], 0), -Plane.of(slopes[0], 0)), key=lambda plane: plane.normal)
    name = direction.left_side(names)
    form = Affine.of(direction.normal, 0)
    return RidgeFunction(_in_terms_of(formula, forms, form, name), name, form)


def along(formula: Expr, name: str) -> Expr:
    """A formula in one variable with each affine part written as a*name + b, so that its constants cancel exactly."""
    return _in_terms_of(formula, _largest_affine_parts(formula, [name]), Affine.of([1], 0), name)


def _largest_affine_parts(formula: Expr, names: Sequence[str]) -> dict[Expr, Affine]:
    forms: dict[Expr, Affine] = {}
    for node in postorder(formula):
        if form := _form(node, [forms.get(arg) for arg in node.args], names):
            forms[node] = form
    outermost = postorder(formula, lambda node: () if node in forms else node.args)
    return {node: forms[node] for node in outermost if node in forms}


def _in_terms_of(formula: Expr, forms: dict[Expr, Affine], direction: Affine, name: str) -> Expr:
    axis = next(k for k, slope in enumerate(direction.gradient) if slope)

    def rewritten(node: Expr, args: list[Expr]) -> Expr:
        if node not in forms:
            return node.with_args(*args)
        ratio, shift = (
            as_fraction(forms[node].gradient[axis] / direction.gradient[axis]),
            as_fraction(forms[node].constant),
        )
        return ratio * variable(name) + shift if ratio else number(shift)

    return fold(formula, rewritten, lambda node: () if node in forms else node.args)


def _form(node: Expr, args: list[Affine | None], names: Sequence[str]) -> Affine | None:
    if node.op == "variable":
        return Affine.of([int(name == node.payload) for name in names], 0)
    if not node.variables:
        value = rational_value(node)
        return None if value is None else Affine.of([0] * len(names), to_fmpq(value))
    match node.op, args:
        case "neg", [Affine() as only]:
            return -only
        case "add" | "sub", [Affine() as left, Affine() as right]:
            return left + right if node.op == "add" else left - right
        case "mul", [Affine() as left, Affine() as right] if not (any(left.gradient) and any(right.gradient)):
            return left * right.constant if any(left.gradient) else right * left.constant
        case "div", [Affine() as left, Affine() as right] if right.constant and not any(right.gradient):
            return left * (1 / right.constant)
    return None

"""Changes of variables."""

from __future__ import annotations

from functools import partial
from itertools import combinations, islice

from verify.arithmetic.factors import as_polynomials
from verify.certificates.writing import Step
from verify.formula import Expr, Rational, formal_derivative, postorder, sqrt, substitute, variable
from verify.kernel.algebra import simplify
from verify.kernel.rules.boxes.algebra_rules import rewrite
from verify.kernel.rules.boxes.case_rules import change, through
from verify.kernel.rules.goals import Goal, replaced
from verify.kernel.terms.records import is_call
from verify.prover.boxes.algebra import idle_variables, is_rational, root_degree, simplified
from verify.prover.boxes.calculus import vanishes
from verify.prover.boxes.engine import Attempts, Search, size, weight
from verify.prover.boxes.guesses import solutions
from verify.prover.boxes.points import generic_points, generic_values, image, value_at

_NEW = variable("?")


def in_new_variables(search: Search, goal: Goal, depth: int) -> Attempts:
    """Name a combination of the variables on which alone the inequality depends, or their ratio if it scales."""
    if len(goal.domains) > 1:
        for name, value, inverse in search.once(_changes, goal, work=60 * weight(goal)):
            yield search.attempt(
                change, goal, depth, name=name, value=value, inverse=inverse, interval=image(inverse, goal)
            )


def _changes(goal: Goal) -> list[tuple[str, Expr, Expr]]:
    expr = goal.literal.expr
    parts = [node for node in postorder(expr) if len(node.variables) > 1 and size(node) <= 8 and node is not expr]
    pairs = [(variable(a), variable(b)) for a, b in combinations(goal.box, 2)]
    for inverse in dict.fromkeys([*parts[:6], *(form for a, b in pairs for form in (a - b, a / b))]):
        name = min(inverse.variables)
        for solution in islice(solutions(inverse, name, _NEW), 1):
            value = substitute(solution, {_NEW.payload: variable(name)})
            if idle_variables(substitute(expr, {name: value}), goal):
                return [(name, value, inverse)]
    if len(pairs) == 1 and _scales(goal):
        a, b = pairs[0]
        return [(a.payload, a * b, a / b)]
    return []


def _scales(goal: Goal) -> bool:
    expr = goal.literal.expr
    ratio = substitute(expr, {name: 2 * variable(name) for name in goal.box}) / expr
    values = [value for point in islice(generic_points(goal), 5) if (value := value_at(ratio, point)) is not None]
    return len(values) > 2 and all(value.overlaps(values[0]) for value in values)


def as_composite(search: Search, goal: Goal, depth: int) -> Attempts:
    """A variable that matters only through some function of it: its square, or an inner formula."""
    for name, inverse, parts in search.once(_composites, goal, work=60 * weight(goal))[:1]:
        options = {"name": name, "parts": parts, "inverse": inverse, "interval": image(inverse, goal)}
        yield search.attempt(through, goal, depth, **options)


def _composites(goal: Goal) -> list[tuple[str, Expr, list[Expr]]]:
    exprs, found = [expr for expr, _ in goal.literals], []
    calls = (node for expr in exprs for node in postorder(expr) if node.op == "pow" or is_call(node.op))
    arguments = (node.args[0 if node.op == "pow" else -1] for node in calls)
    inner = [u for u in dict.fromkeys(arguments) if u.variables and size(u) > 2]
    for inverse in sorted(inner, key=size, reverse=True)[:4]:
        name = min(inverse.variables)
        parts = [part for expr in exprs if (part := _outer(expr, inverse, name, goal)) is not None]
        if len(parts) == len(exprs) and (len(inverse.variables) > 1 or formal_derivative(inverse, name).variables):
            found.append((name, inverse, parts))
    for name in goal.box if len(goal.domains) > 1 and all(map(is_rational, exprs)) else ():
        same = variable(name)
        if all(vanishes(substitute(expr, {name: -same}) - expr, goal) for expr in exprs):
            found.append((name, same**2, [simplify(substitute(expr, {name: sqrt(same)})) for expr in exprs]))
    return found


def with_a_free_argument(search: Search, goal: Goal, depth: int) -> Attempts:
    """Let an inner formula range freely, in place of a variable that occurs nowhere else."""
    expr = goal.literal.expr
    for inverse in dict.fromkeys(node.args[-1] for node in postorder(expr) if is_call(node.op)):
        outer = replaced(expr, inverse, _NEW) if len(inverse.variables) > 1 else expr
        if (gone := inverse.variables - outer.variables) and gone != inverse.variables:
            part = substitute(outer, {_NEW.payload: variable(min(gone))})
            options = {"name": min(gone), "parts": [part], "inverse": inverse, "interval": image(inverse, goal)}
            yield search.attempt(through, goal, depth, **options)
            return


def _outer(expr: Expr, inner: Expr, name: str, goal: Goal) -> Expr | None:
    """g with expr = g(inner), also where a multiple of the inner formula is spread over a sum."""
    outer = replaced(expr, inner, _NEW)
    if outer.variables.isdisjoint(inner.variables):
        return substitute(outer, {_NEW.payload: variable(name)})
    slope = substitute(formal_derivative(outer, name), {_NEW.payload: inner}) / formal_derivative(inner, name)
    if not inner.variables <= {*idle_variables(slope, goal), *(inner.variables - slope.variables)}:
        return None
    anywhere = {other: generic_values(goal.box[other])[0] for other in inner.variables}
    outer = substitute(outer + slope * (_NEW - inner), anywhere)
    outer = substitute(outer, {_NEW.payload: variable(name)})
    return simplify(outer) if vanishes(substitute(outer, {name: inner}) - expr, goal) else None


def in_roots(search: Search, goal: Goal, depth: int) -> Attempts:
    """Write a variable as a power, if that takes away a root of it."""
    if len(goal.domains) > 1:
        for name, degree in search.once(_root_degrees, goal, work=60 * weight(goal))[:1]:
            root = variable(name) ** Rational(1, degree)
            options = {"name": name, "value": variable(name) ** degree, "inverse": root, "interval": image(root, goal)}
            yield search.attempt(change, goal, depth, then=partial(_simplified, search, depth=depth), **options)


def _simplified(search: Search, goal: Goal, depth: int) -> Step:
    return search.by(rewrite, goal, depth, literal=0, value=simplified(search, goal.literal.expr, goal))


def _root_degrees(goal: Goal) -> list[tuple[str, int]]:
    """Only where such roots are all that keeps the formula from being rational."""
    atoms = [
        atom for atom in as_polynomials(goal.literal.expr, goal.box)[2] if atom.variables and atom.op != "variable"
    ]
    if not all(root_degree(atom) > 1 and atom.args[0].op == "variable" for atom in atoms):
        return []
    return [(atom.args[0].payload, root_degree(atom)) for atom in atoms]

"""A problem's cells as polytopes, each with the formula that the problem gives it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verify.errors import InputError
from verify.formula import RELATIONS, Expr, Statement, parse_statement
from verify.limits import Limit
from verify.relu.geometry.planes import Plane, boundary_of, coordinate_number
from verify.relu.geometry.polytopes import Affine, Polytope
from verify.relu.problem import Problem

OTHERWISE = "otherwise"
_AXES = Limit("the number of coordinates that the planes and formulas involve", 10)
_GATES = Limit("the number of cells times the number of planes", 20_000)

_condition, _boundary = lru_cache(4096)(parse_statement), lru_cache(4096)(boundary_of)  # asked for every cell


@dataclass(frozen=True)
class ProblemCell:
    """``walls`` has one affine function for each distinct plane, positive inside the cell."""

    label: str
    signs: tuple[int, ...]
    region: Polytope
    walls: tuple[Affine, ...]
    formula: Expr


def involved_axes(problem: Problem) -> tuple[int, ...]:
    """The coordinates, from 0, on which anything depends. Cells and their formulas live in these alone."""
    named = {coordinate_number(name) - 1 for _, formula in problem.cells for name in formula.variables}
    axes = sorted(named | {k for plane in problem.planes for k, entry in enumerate(plane.normal) if entry}) or [0]
    _AXES.check(len(axes))
    return tuple(axes)


def side_function(plane: Plane, axes: Sequence[int]) -> Affine:
    return Affine.of([plane.normal[k] for k in axes], -plane.offset)


def partition(region: Polytope, functions: Sequence[Affine]) -> list[tuple[tuple[int, ...], Polytope]]:
    """The parts of the region on which every function keeps its sign, with those signs."""
    parts: list[tuple[tuple[int, ...], Polytope]] = [((), region)]
    for function in functions:
        parts = [
            ((*signs, sign), half)
            for signs, part in parts
            for sign, half in zip((-1, 1), part.split(function), strict=True)
            if half
        ]
    return parts


def cells_of(problem: Problem, axes: Sequence[int]) -> list[ProblemCell]:
    arrangement = problem.arrangement
    _GATES.check(arrangement.cell_count * len(arrangement.planes))
    functions = [side_function(plane, axes) for plane in arrangement.planes]
    typed = [side_function(plane, axes) for plane in problem.planes]
    rules = [(key, _selector(key, problem, axes), formula) for key, formula in problem.cells if key != OTHERWISE]
    cells, used = [], {OTHERWISE}
    for signs, region in partition(Polytope.box(len(axes), arrangement.radius), functions):
        centre = region.centre
        label = "".join("+" if function(centre) > 0 else "-" for function in typed)
        place = ", ".join(f"x{k + 1} = {float(x):.4g}" for k, x in zip(axes, centre, strict=True))
        matches = [(key, formula) for key, selects, formula in rules if selects(label, region)]
        used.update(key for key, _ in matches)
        matches = matches or [rule for rule in problem.cells if rule[0] == OTHERWISE]
        if not matches:
            raise InputError(f'the cell "{label}" (around {place}) has no formula; add one, or a key "{OTHERWISE}"')
        if rival := next((key for key, formula in matches if formula is not matches[0][1]), None):
            raise InputError(
                f'the cell "{label}" (around {place}) has two formulas, under "{matches[0][0]}" and "{rival}"'
            )
        walls = tuple(function * sign for function, sign in zip(functions, signs, strict=True))
        cells.append(ProblemCell(label, signs, region, walls, matches[0][1]))
    for key, _ in problem.cells:
        if key not in used:
            labels = ", ".join(f'"{cell.label}"' for cell in cells[:8]) + ", ..." * (len(cells) > 8)
            raise InputError(f'the key "{key[:40]}" selects no cell of the box ({labels}); correct it or remove it')
    return cells


def _selector(key: str, problem: Problem, axes: Sequence[int]) -> Callable[[str, Polytope], bool]:
    """A key is a pattern of + - and *, one for each plane, or a condition such as "x1 > 0 and x2 < x1"."""
    pattern = re.sub(r"[\s,]", "", re.sub("[−–]", "-", key))
    if re.fullmatch(r"[-+*]*", pattern):
        if len(pattern) != len(problem.planes):
            raise InputError(f'the key "{key[:40]}" has {len(pattern)} sign(s), for {len(problem.planes)} plane(s)')
        return lambda label, _: all(wanted in ("*", sign) for wanted, sign in zip(pattern, label, strict=True))

    def holds(condition: Statement, region: Polytope) -> bool:
        if condition.op in ("and", "or", "not"):
            parts = [holds(part, region) for part in condition.args]
            return {"and": all(parts), "or": any(parts), "not": not any(parts)}[condition.op]
        if condition.op not in RELATIONS or condition.op in ("eq", "ne"):
            raise InputError("a cell is open, so only < and > describe it")
        plane = _boundary(condition).padded(problem.arrangement.dimension)
        below, above = region.split(side_function(plane, axes))
        if (below and above) or any(entry for k, entry in enumerate(plane.normal) if k not in axes):
            raise InputError(f"{plane} cuts through a cell; add it to the planes")
        return bool(below if condition.op in ("lt", "le") else above)

    def selects(_: str, region: Polytope) -> bool:
        try:
            return holds(_condition(key), region)
        except InputError as failure:
            raise InputError(
                f'the key "{key[:40]}" is not a sign pattern or a condition on cells: {failure}'
            ) from failure

    return selects

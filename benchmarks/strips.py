"""Exact strip volumes against the Parma Polyhedra Library, and against Shapely's floats in the plane.

PPL has no square roots, so its norms are rounded to five decimals. It splits the box into the shrunken cells and
lists their vertices; it has no volume routine, so the volumes come from Lawrence's formula in FLINT, which is
quicker than triangulating. PPL's own share of that time is shown as well.
"""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import mul

import ppl
import shapely
from flint import fmpq, fmpz_mat

from benchmarks.timing import Comparison, command_seconds, cpu_seconds
from verify import strips

Planes = list[tuple[list[int], Fraction]]

DELTA = Fraction(1, 100)
SIZES = [(2, 100), (3, 15), (4, 6), (6, 3), (2, 5), (2, 300), (3, 40), (5, 8)]
_INSIDE, _APART = ppl.Poly_Con_Relation.is_included(), ppl.Poly_Con_Relation.is_disjoint()


def random_planes(dimension: int, count: int) -> Planes:
    draws = random.Random(f"{dimension} {count}")
    entries = [k for k in range(-9, 10) if k]
    return [(draws.choices(entries, k=dimension), Fraction(draws.randint(-40, 40), 11)) for _ in range(count)]


def ppl_cells(planes: Planes) -> list[tuple[ppl.C_Polyhedron, ppl.Generator_System]]:
    dimension = len(planes[0][0])
    box = ppl.C_Polyhedron(dimension, "universe")
    for x in map(ppl.Variable, range(dimension)):
        box.add_constraint(x >= -1)
        box.add_constraint(x <= 1)
    cells = [box]
    for normal, offset in planes:
        reach = DELTA * Fraction(round(math.hypot(*normal) * 10**5), 10**5)
        sides = []
        for sign in (1, -1):
            level = sign * offset + reach
            sides.append(ppl.Linear_Expression([sign * a * level.denominator for a in normal], -level.numerator) >= 0)
        kept = []
        for cell in cells:
            for side in sides:
                relation = cell.relation_with(side)
                if relation.implies(_INSIDE):
                    kept.append(cell)
                    break
                if not relation.implies(_APART):
                    kept.append(ppl.C_Polyhedron(cell))
                    kept[-1].add_constraint(side)
        cells = kept
    return [(cell, cell.minimized_generators()) for cell in cells]


def ppl_volume(planes: Planes) -> fmpq:
    """Random planes give simple cells, which is all that this sum handles."""
    d = len(planes[0][0])
    direction, left = fmpz_mat([[1009**k + k] for k in range(d)]), fmpq(0)
    for cell, generators in ppl_cells(planes):
        if not generators:
            continue
        walls = [[*map(int, c.coefficients()), int(c.inhomogeneous_term())] for c in cell.minimized_constraints()]
        points = fmpz_mat([[*map(int, g.coefficients()), int(g.divisor())] for g in generators])
        for point, slacks in zip(points.tolist(), (points * fmpz_mat(walls).transpose()).tolist(), strict=True):
            inward = fmpz_mat([wall[:d] for wall, slack in zip(walls, slacks, strict=True) if not slack])
            height = -sum(map(mul, direction.entries(), point)) / fmpq(point[d])
            left += height**d / (abs(inward.det()) * math.prod(inward.transpose().solve(direction).entries()))
    return 2**d - left / math.factorial(d)


def shapely_area(planes: Planes) -> float:
    bands = []
    for (a, b), offset in planes:
        x, y = (float(offset) * entry / (a * a + b * b) for entry in (a, b))
        bands.append(
            shapely.LineString([(x - 2 * b, y + 2 * a), (x + 2 * b, y - 2 * a)]).buffer(float(DELTA), cap_style="flat")
        )
    return float(shapely.union_all(shapely.clip_by_rect(bands, -1, -1, 1, 1)).area)


def our_volume(planes: Planes) -> float:
    return float(strips(planes, DELTA).volume)


def comparisons() -> Iterator[Comparison]:
    for dimension, count in SIZES:
        planes = random_planes(dimension, count)
        job = f"exact strip volume, d = {dimension}, {count} planes"
        ours, whole, vertices = (
            cpu_seconds(partial(f, planes), repeats=3) for f in (our_volume, ppl_volume, ppl_cells)
        )
        assert math.isclose(float(ppl_volume(planes)), our_volume(planes), rel_tol=1e-5)
        yield Comparison(job, "PPL", ours, whole, 2 if (dimension, count) in SIZES[:4] else None)
        yield Comparison(job, "PPL, vertices without volumes", ours, vertices)
        if dimension == 2:
            assert math.isclose(shapely_area(planes), our_volume(planes), rel_tol=1e-9)
            yield Comparison(job, "Shapely (floats)", ours, cpu_seconds(partial(shapely_area, planes), repeats=3))
    for name in ("crossing", "smooth-side", "curved"):
        path = f"examples/relu-{name}.toml"
        yield Comparison(f"verify glue {path}", None, command_seconds(["glue", path]))

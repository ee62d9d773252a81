"""Example 2: two crossing interfaces in a square."""

from itertools import product

from proofs_check._planting import only
from proofs_check.relu import paper
from proofs_check.relu._derived import derived, slice_identities, volume_identities
from proofs_check.relu._notation import gate, measured, strip_measure
from verify import (
    And,
    Argument,
    Eq,
    Equation,
    Expr,
    ExprLike,
    Family,
    Figure,
    Implies,
    Rational,
    Statement,
    because,
    closed,
    forall,
    indexed,
    left_open,
    must_refute,
    named,
    relu,
    total,
)

AXES = ["x1 = 0", "x2 = 0"]
DELTA = "0.05"
QUADRANTS = list(product((1, -1), repeat=2))


def signed(side: int, t: Expr) -> Expr:
    return t if side > 0 else -t


def area(latex: str, planes: list[str]) -> Expr:
    return measured(latex, relu.strips(planes, DELTA, dimension=2).volume)


@paper.claim("example-2/strip-area", covers="Example 2")
@must_refute(overlap=0)
@must_refute(delta=left_open(0, 2))
@forall(delta=left_open(0, 1))
def strip_area(delta: Expr, *, overlap: ExprLike = 4) -> Statement:
    r"""The geometry gives the area $8\delta - 4\delta^2$ for every $\delta \le 1$, as inclusion-exclusion does."""
    union, valid_to = strip_measure(r"|A_\delta|", AXES, delta, dimension=2)
    (first, first_to), (second, second_to) = (
        strip_measure(f"|S_{k}|", [AXES[k - 1]], delta, dimension=2) for k in (1, 2)
    )
    return And(
        *dict.fromkeys(delta <= end for end in (valid_to, first_to, second_to)),
        Eq(union, 8 * delta - overlap * delta**2),
        Eq(first, 2 * delta * 2),
        Eq(second, 2 * delta * 2),
        Eq(union, first + second - (2 * delta) ** 2),
    )


@paper.claim("example-2/slice-lengths")
@must_refute(reach=Rational(9, 10), **only(x_1=Rational(3, 4), delta=Rational(1, 2)))
@forall(x_1=closed(-1, 1), delta=left_open(0, 1))
def slice_lengths(x_1: Expr, delta: Expr, *, reach: ExprLike = 1) -> Argument:
    r"""The strips' indicator $\chi$ gives the vertical slices the lengths that SymPy derives."""
    return slice_identities(derived(*AXES, dimension=2), reach)


@paper.claim("example-2/area-by-slices", background=[slice_lengths], cites="Fubini's theorem")
@must_refute(share=Rational(9, 10))
@forall(delta=left_open(0, 1))
def area_by_slices(delta: Expr, *, share: ExprLike = 1) -> Argument:
    """The slices' lengths have the integrals that SymPy derives, and their sum is the geometry's area."""
    return volume_identities(derived(*AXES, dimension=2), share)


@paper.claim("example-2/numbers", background=[strip_area, area_by_slices])
@must_refute(printed="0.4")
def numbers(*, printed: str = "0.39") -> Statement:
    r"""At $\delta = 0.05$: strips of area 0.2, an overlap of 0.01, a union of 0.39, and 3.61 left over."""
    first, second, union = area("|S_1|", AXES[:1]), area("|S_2|", AXES[1:]), area(r"|A_\delta|", AXES)
    box = named("|D|", relu.Arrangement.of(AXES).box_volume)
    return And(
        Eq(first, Rational("0.2")),
        Eq(second, Rational("0.2")),
        Eq(first + second - union, Rational("0.01")),
        Eq(union, Rational(printed)),
        Eq(union, 8 * Rational(DELTA) - 4 * Rational(DELTA) ** 2),
        Eq(box - union, Rational("3.61")),
    )


@paper.claim("example-2/union-bound", background=[numbers])
@must_refute(printed="0.39")
def union_bound(*, printed: str = "0.4") -> Statement:
    r"""The strips' areas add up to 0.4: above the exact area, and below the theorem's general bound."""
    result = relu.strips(AXES, DELTA)
    added = measured("|S_1| + |S_2|", result.strip_sum)
    return And(Eq(added, Rational(printed)), area(r"|A_\delta|", AXES) < added, added <= result.union_bound.formula())


@paper.claim("example-2/quadrant-gates")
@must_refute(reach=Rational(9, 10), **only(x_1=Rational(19, 20), x_2=1, delta=1))
@forall(x_1=closed(-1, 1), x_2=closed(-1, 1), delta=left_open(0, 1), c=indexed(closed(-1, 1)))
def quadrant_gates(x_1: Expr, x_2: Expr, delta: Expr, c: Family, *, reach: ExprLike = 1) -> Argument:
    """Outside the strips one quadrant's gate is 1 and the other three are 0, so $F$ is that quadrant's constant.

    Any discrepancy therefore lies within the strips, whatever the four constants are.
    """
    gates = [
        named(f"G_{j}", gate(signed(s, x_1), delta) * gate(signed(t, x_2), delta))
        for j, (s, t) in enumerate(QUADRANTS, 1)
    ]
    F = named("F", total(G * c[j] for j, G in enumerate(gates, 1)))

    def in_quadrant(j: int, distances: tuple[Expr, Expr]) -> Argument:
        selects = And(*(Eq(G, int(k == j)) for k, G in enumerate(gates, 1)), Eq(F, c[j]))
        steps = [step for t in distances for step in (t > 0, t / delta >= 1)]
        steps += [Eq(gate(signed(side, t), delta), int(side > 0)) for t in distances for side in (1, -1)]
        return because(Implies(And(*(t >= reach * delta for t in distances)), selects), *steps)

    cases = [in_quadrant(j, (signed(s, x_1), signed(t, x_2))) for j, (s, t) in enumerate(QUADRANTS, 1)]
    return because(And(*(case.statement for case in cases)), *cases)


@paper.exhibit("example-2/derivation")
def derivation() -> Equation:
    caption = "The area of the two strips, as SymPy derives it: left of the upright strip, within it, and right of it."
    return Equation(derived(*AXES, dimension=2).latex(), caption)


@paper.exhibit("example-2/picture")
def picture() -> Figure:
    from verify import strips_figure

    return strips_figure(relu.strips(AXES, DELTA))

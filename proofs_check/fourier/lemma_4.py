"""Lemma 4: the chain-rule matrix, and a composite function with prescribed jumps."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import product
from math import factorial, prod
from operator import mul

import verify
from proofs_check.fourier import paper, proposition_3
from proofs_check.fourier._hermite_data import ANY_REALS, HIGHEST_ORDER, ORDERS, by_side, identities
from verify import (
    And,
    Eq,
    Equation,
    Expr,
    ExprLike,
    Family,
    Statement,
    as_expr,
    cos,
    diff,
    exp,
    for_each,
    forall,
    fourier,
    must_refute,
    named,
    open_interval,
    parse,
    pi,
    reals,
    simplify,
    sin,
    substitute,
    symbols,
    total,
    wider,
)

x, omega = symbols("x omega")

SIDES = {-1: "0^-", 1: "0^+"}


def _slopes(z: Family, m: int) -> tuple[Expr, ...]:
    return tuple(z[s] for s in range(1, m + 1))


def _entry(s: int, j: int, value: Expr) -> Expr:
    return named(f"w_{{{j}}}^{{{s}}}", value)


@cache
def _partitions(whole: int, largest: int) -> list[tuple[int, ...]]:
    firsts = range(1, min(whole, largest) + 1)
    return [(part, *rest) for part in firsts for rest in _partitions(whole - part, part)] if whole else [()]


def bell(s: int, j: int, slopes: Sequence[Expr]) -> Expr:
    """The partial Bell polynomial, as a sum over the partitions of s into j parts."""

    def term(parts: Counter[int]) -> Expr:
        ways = factorial(s) // prod(factorial(count) * factorial(size) ** count for size, count in parts.items())
        return reduce(mul, (slopes[size - 1] ** count for size, count in parts.items()), as_expr(ways))

    return total(term(Counter(parts)) for parts in _partitions(s, s) if len(parts) == j)


@paper.claim("lemma-4/bell-polynomials", covers="Lemma 4")
@must_refute(shift=1)
@for_each(m=ORDERS)
@forall(z=ANY_REALS)
def bell_polynomials(m: int, z: Family, *, shift: int = 0) -> Statement:
    """The paper's recursion gives the partial Bell polynomials in $z_s = z^{(s)}(x)$, entry by entry."""
    slopes = _slopes(z, m)
    rows = enumerate(fourier.chain_rule_formulas(slopes))
    return identities(((_entry(s, j, w[j]), bell(s, j + shift, slopes)) for s, w in rows for j in range(s + 1)))


@paper.claim("lemma-4/triangular", covers="Lemma 4")
@must_refute(shift=1)
@for_each(m=ORDERS)
@forall(z=ANY_REALS)
def triangular(m: int, z: Family, *, shift: int = 0) -> Statement:
    r"""$A(x)$ is lower triangular with diagonal $z'(x)^s$, so it is invertible wherever $z' \ne 0$."""
    rows = list(enumerate(fourier.chain_rule_formulas(_slopes(z, m))))
    diagonal = [(_entry(s, s, row[s]), z[1] ** (s + shift)) for s, row in rows]
    above = [(_entry(s, j, row[j]), 0) for s, row in rows for j in range(s + 1, m + 1)]
    return identities([*diagonal, *above])


@cache
def derivative(formula: Expr, order: int) -> Expr:
    return formula if order == 0 else simplify(diff(derivative(formula, order - 1), x))


@cache
def at_zero(formula: Expr, order: int) -> Expr:
    return simplify(substitute(derivative(formula, order), {"x": 0}))


@paper.claim("lemma-4/chain-rule", covers="Lemma 4")
@must_refute(shift=1)
@for_each(s=ORDERS)
@forall(omega=reals(), z=ANY_REALS)
def chain_rule(s: int, omega: Expr, z: Family, *, shift: int = 0) -> Statement:
    r"""Row $s$ of $A$ agrees with direct differentiation of $H(z(x))$.

    Only the derivatives $z_s$ of $z$ at the point matter, so $z$ is its Taylor polynomial there. With
    $H(y) = e^{\omega y}$ each column gets its own power of $\omega$, so every entry is determined.
    """
    direct = _exponential_derivative(_slopes(z, HIGHEST_ORDER if s > 2 else 2), s)
    row = fourier.chain_rule_formulas(_slopes(z, s))[s]
    through_matrix = total(_entry(s, j, w) * omega ** (j + shift) for j, w in enumerate(row))
    return identities([(named(f"w^{{({s})}}", substitute(direct, {"x": 0})), through_matrix)])


@cache
def _exponential_derivative(slopes: tuple[Expr, ...], order: int) -> Expr:
    """Left as a graph with shared parts: multiplied out, it would have millions of terms."""
    if order:
        return diff(_exponential_derivative(slopes, order - 1), x)
    return exp(omega * total(slope * x**s / factorial(s) for s, slope in enumerate(slopes, 1)))


@paper.claim("lemma-4/matrix", background=[bell_polynomials], covers="Lemma 4")
@must_refute(orientation=-1)
@for_each(m=[0, 1, 2, 3, HIGHEST_ORDER])
@forall(x=open_interval(-1, 1))
def matrix(m: int, x: Expr, *, orientation: int = 1) -> Statement:
    r"""The entries of SymPy's $A(x)$ for $z(x) = \operatorname{sgn}(x) + \sin(x)$ are the Bell polynomials in the
    derivatives of the sine.

    Away from 0 those are the derivatives of $z$. Each lower order is a leading block of the highest.
    """
    rows = enumerate(fourier.chain_rule_matrix(m, "sign(x) + sin(x)").tolist())
    slopes = [diff(orientation * sin(x), x, s) for s in ORDERS[1:]]
    pairs = ((_entry(s, j, verify.from_sympy(w)), bell(s, j, slopes)) for s, row in rows for j, w in enumerate(row))
    return identities(pairs)


@paper.claim("lemma-4/one-sided-matrices", background=[bell_polynomials], covers="Lemma 4")
@must_refute(wave=cos)
@for_each(m=[0, 1, 2, 3, HIGHEST_ORDER])
def one_sided_matrices(m: int, *, wave: Callable[[Expr], Expr] = sin) -> Statement:
    r"""$A(0^-)$ and $A(0^+)$, which SymPy finds by differentiating $H(z(x))$ on each side, are the Bell polynomials at
    the one-sided derivatives of that $z$.

    Both have determinant 1, and agree with the paper's recursion on Taylor series, which the networks are built from.
    Each lower order is a leading block of the highest.
    """
    pairs: list[tuple[Expr, ExprLike]] = []
    for side, place in SIDES.items():
        found = fourier.one_sided_matrix(m, side)
        jet = [at_zero(side + wave(x), s) for s in range(m + 1)]
        pairs.append((named(rf"\det A({place})", int(found.to_DM().det())), 1))
        pairs += [(named(f"z^{{({s})}}({place})", z), jet[s]) for s, z in enumerate(fourier.inner_derivatives(m, side))]
        by_recursion = fourier.chain_rule_values(fourier.inner_derivatives(m, side))
        for s, j in product(range(m + 1), repeat=2):
            w = named(f"w_{{{j}}}^{{{s}}}({place})", as_expr(found[s, j]))
            pairs += dict.fromkeys([(w, bell(s, j, jet[1:])), (w, as_expr(by_recursion[s, j]))])
    return identities(pairs)


def jump_conditions_for(
    data: dict[int, list[Expr]], inner: dict[int, Expr] | None = None, *, skip: int = 1
) -> list[tuple[Expr, Expr]]:
    """The sides of (26), with q differentiated term by term and not through A. ``inner`` is z on each side."""
    m = len(data[1]) - 1
    branches = inner or {side: side + sin(x) for side in SIDES}
    below, above = ([at_zero(branches[side], s).payload for s in range(m + 1)] for side in SIDES)
    modes = fourier.jump_modes(data[-1], data[1], inner=(below, above) if inner else None)

    def q(s: int, side: int) -> Expr:
        z = branches[side]
        terms = (a * _wave_at_zero(sin, n, z, s) + b * _wave_at_zero(cos, n, z, s) for n, a, b in modes)
        return named(f"q^{{({s})}}({SIDES[side]})", skip * at_zero(z, s) + total(terms))

    return [(q(s, side), datum) for side in SIDES for s, datum in enumerate(data[side])]


@cache
def _wave_at_zero(wave: Callable[[Expr], Expr], quarters: int, z: Expr, order: int) -> Expr:
    return substitute(at_zero(wave(omega * z), order), {"omega": quarters * pi / 4})


@paper.claim("lemma-4/jump-conditions", uses=[proposition_3.interpolation], covers=["Lemma 4", "(26)"])
@must_refute(skip=0)
@for_each(m=ORDERS)
@forall(alpha=ANY_REALS, beta=ANY_REALS)
def jump_conditions(m: int, alpha: Family, beta: Family, *, skip: int = 1) -> Statement:
    r"""For $m \le 12$ and the $z$ of Theorem 3, $q = z + H(z)$ meets (26) for all real data.

    $H$ comes from the two triangular systems and Proposition 3. The check differentiates $q$ without using $A$.
    """
    return identities(jump_conditions_for(by_side(m, alpha, beta), skip=skip))


OTHER_INNER_FUNCTIONS = {
    f"{below} on the left, {above} on the right": {-1: parse(below), 1: parse(above)}
    for below, above in (("-1 + 2*x - x^2", "1 - x/3 + x^3"), ("-exp(x)", "1/(1 - 5*x)"))
}


@paper.claim("lemma-4/other-inner-functions", covers=["Lemma 4", "(26)"])
@must_refute(skip=0)
@for_each(z=OTHER_INNER_FUNCTIONS, m=wider([1, 4], thorough=[0, 2, 3, 8]))
@forall(alpha=ANY_REALS, beta=ANY_REALS)
def other_inner_functions(z: dict[int, Expr], m: int, alpha: Family, beta: Family, *, skip: int = 1) -> Statement:
    """For two more $z$ with that jump and a slope on each side, $q$ meets (26) for all real data."""
    return identities(jump_conditions_for(by_side(m, alpha, beta), z, skip=skip))


@paper.wording("lemma-4/degree")
@must_refute(extra=1)
@for_each(m=ORDERS)
def degree(m: int, *, extra: int = 0) -> Statement:
    r"""The lemma's "degree $2(m+1)$" is the number of terms of $H$. Its top frequency is $(2m+1)\pi/4$."""
    modes = fourier.jump_modes([0] * (m + 1), [1] * (m + 1))
    return And(
        Eq(named(r"\text{complex terms}", 2 * len(modes)), 2 * (m + 1)),
        Eq(named(r"\max \omega", max(mode.quarters for mode in modes) * pi / 4), (2 * m + 1 + extra) * pi / 4),
    )


@paper.exhibit("lemma-4/small-orders")
def small_orders() -> list[Equation]:
    import sympy

    def typeset(name: str, entries: sympy.Matrix) -> str:
        return f"{name} = {sympy.latex(entries, mat_str='matrix', mat_delim='(')}"

    def one_side(side: int) -> list[Equation]:
        branch, place = fourier.inner_branch(side), SIDES[side]
        lines = [f"z = {sympy.latex(branch)}"]
        for s in range(1, 4):
            found = fourier.composite_derivative(s, side).xreplace({branch: sympy.Symbol("z")})
            lines.append(rf"(H \circ z)^{{({s})}} = {sympy.latex(found)}")
        return [
            Equation(
                r"\begin{array}{l} " + r" \\ ".join(lines) + r" \end{array}",
                f"SymPy differentiates on the {'left' if side < 0 else 'right'} of 0.",
            ),
            Equation(
                typeset(f"A({place})", fourier.one_sided_matrix(6, side)),
                rf"As $x \to {place}$, row $s$ holds the factors of $H({side}), H'({side}), \dots$ in derivative $s$. "
                "Here $m = 6$.",
            ),
        ]

    z = sympy.Function("z")(sympy.Symbol("x", real=True))
    short = {z.diff(z.args[0], s): sympy.Symbol(f"z_{s}") for s in range(1, 5)}
    return [
        Equation(
            typeset("A(x)", fourier.chain_rule_matrix(4).xreplace(short)), "For $m = 4$, with $z_s = z^{(s)}(x)$."
        ),
        Equation(
            typeset("A(x)", fourier.chain_rule_matrix(3, "sign(x) + sin(x)")),
            r"For $m = 3$ and $z(x) = \operatorname{sgn}(x) + \sin(x)$.",
        ),
        *one_side(-1),
        *one_side(1),
    ]

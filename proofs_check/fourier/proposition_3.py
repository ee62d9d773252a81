"""Proposition 3: the trigonometric polynomial with prescribed derivatives at -1 and 1."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from proofs_check.fourier import paper, proposition_2
from proofs_check.fourier._complex import Complex, dot, split, wave
from proofs_check.fourier._hermite_data import ANY_REALS, HIGHEST_ORDER, ORDERS, by_side, identities
from verify import (
    And,
    Equation,
    Expr,
    Family,
    Rational,
    Statement,
    as_expr,
    enclosed,
    for_each,
    forall,
    fourier,
    must_refute,
    named,
    pi,
    reals,
    sampled,
    symbols,
    total,
    wider,
)

x, t = symbols("x t")

_AGREEMENT = Rational(1, 10**40)


@paper.claim("proposition-3/scaling")
@must_refute(stretch=2)
@for_each(s=ORDERS)
@forall(n=reals())
def scaling(s: int, n: Expr, *, stretch: int = 4) -> Statement:
    r"""The derivatives of $S$ at 0 and $\pi/2$ are $(4/\pi)^s$ times those of $H$ at $-1$ and 1.

    Here $H(x) = S((x+1)\pi/4)$. Checked for $S(t) = e^{int}$ with any $n$, and so for every sum of such terms.
    """
    outer, composed = wave(n * t), wave(n * ((x + 1) * pi / 4))
    for _ in range(s):
        outer, composed = outer.derivative("t"), composed.derivative("x")
    factor = Complex((stretch / pi) ** s)
    return And(
        outer.at(t=0).named(f"S^{{({s})}}(0)").equals(factor * composed.at(x=-1).named(f"H^{{({s})}}(-1)")),
        outer.at(t=pi / 2).named(rf"S^{{({s})}}(\pi/2)").equals(factor * composed.at(x=1).named(f"H^{{({s})}}(1)")),
    )


@paper.claim("proposition-3/phases", covers="(24)")
@must_refute(turn=-1)
@forall(u=reals(), v=reals(), n=reals(), x=reals())
def phases(u: Expr, v: Expr, n: Expr, x: Expr, *, turn: int = 1) -> Statement:
    r"""A term of $S((x+1)\pi/4)$ with coefficient $a = u + iv$ is the term of (24) with $c = a e^{in\pi/4}$."""
    a = Complex(u, v)
    return (a * wave(n * (x + 1) * pi / 4)).equals((a * wave(turn * n * pi / 4)).named("c") * wave(n * pi / 4 * x))


@cache
def _term_derivative(quarters: int, order: int) -> Complex:
    return wave(quarters * pi / 4 * x) if order == 0 else _term_derivative(quarters, order - 1).derivative("x")


@cache
def _term_at(quarters: int, order: int, end: int) -> Complex:
    return _term_derivative(quarters, order).at(x=end)


@cache
def _coefficients(m: int) -> dict[int, Complex]:
    """SymPy's solution, by 2k + 1."""
    return dict(zip(range(-2 * m - 1, 2 * m + 2, 2), map(split, fourier.hermite_solution(m).values()), strict=True))


def _derivative(modes: Sequence[tuple[int, Expr, Expr]], order: int, end: int) -> Expr:
    """Of the real H with these sine and cosine amplitudes."""
    terms = [_term_at(n, order, end) for n, *_ in modes]
    return total(a * term.imaginary + b * term.real for (_, a, b), term in zip(modes, terms, strict=True))


@paper.claim("proposition-3/interpolation", covers="Proposition 3")
@must_refute(mirror=-1)
@for_each(m=ORDERS)
@forall(alpha=ANY_REALS, beta=ANY_REALS)
def interpolation(m: int, alpha: Family, beta: Family, *, mirror: int = 1) -> Statement:
    r"""For $m \le 12$ the suite's $H$, a sum of $m + 1$ real sine-cosine pairs, meets every Hermite condition for all
    real data.

    Each term is differentiated directly, and the sums cancel in exact arithmetic.
    """
    data = by_side(m, alpha, beta)
    modes = fourier.hermite_modes(*data.values())
    conditions = [(end, s, datum) for end in data for s, datum in enumerate(data[end])]
    return identities(
        ((named(f"H^{{({s})}}({end})", _derivative(modes, s, mirror * end)), datum) for end, s, datum in conditions)
    )


@paper.claim("proposition-3/real-data", uses=[interpolation], covers=["Proposition 3", "(24)"])
@must_refute(conjugate=1)
@for_each(m=ORDERS)
@forall(alpha=ANY_REALS, beta=ANY_REALS)
def real_data(m: int, alpha: Family, beta: Family, *, conjugate: int = -1) -> Statement:
    r"""For real data and $m \le 12$ the exact coefficients of (24) are $c_{\pm n} = (b_n \mp i a_n)/2$, so $H$ is real.

    Here $a_n$ and $b_n$ are the sine and cosine amplitudes of that real $H$, and Theorems 2 and 3 need it to be real.
    They come from Lagrange polynomials, and $c$ from SymPy's elimination.
    """
    coefficients, pairs = _coefficients(m), []
    for n, sine, cosine in fourier.hermite_modes(*by_side(m, alpha, beta).values()):
        a, b = named(f"a_{{{n}}}", sine), named(f"b_{{{n}}}", cosine)
        c, mirrored = (coefficients[k].named(f"c_{{{k}}}") for k in (n, -n))
        pairs += [
            (c.real, b / 2),
            (c.imaginary, conjugate * a / 2),
            (mirrored.real, b / 2),
            (mirrored.imaginary, a / 2),
        ]
    return identities(pairs)


@paper.claim("proposition-3/system", covers=["Proposition 3", "(24)"])
@must_refute(mirror=-1)
@for_each(m=ORDERS)
def system(m: int, *, mirror: int = 1) -> Statement:
    r"""Each entry of the matrix $M$ that SymPy derives is exactly the derivative $T$ of a term of (24) at an end.

    The rows are the $2(m+1)$ conditions, and the columns the terms.
    """
    rows = fourier.hermite_system(m).matrix.tolist()
    conditions = [(s, mirror * end) for end in (-1, 1) for s in range(m + 1)]
    pairs = []
    for j, (row, (s, end)) in enumerate(zip(rows, conditions, strict=True), 1):
        for entry, n in zip(row, range(-2 * m - 1, 2 * m + 2, 2), strict=True):
            found, wanted = split(entry), _term_at(n, s, end).named(f"T_{{{j},{n}}}")
            pairs += [(wanted.real, found.real), (wanted.imaginary, found.imaginary)]
    return identities(pairs)


@paper.claim(
    "proposition-3/solution",
    uses=[real_data, system],
    background=[proposition_2.unique_interpolant, scaling, phases],
    covers="Proposition 3",
)
@must_refute(scale=2)
@for_each(m=wider([0, 1, 2, 3, 6, HIGHEST_ORDER], thorough=[4, 5, *range(7, HIGHEST_ORDER)]))
@forall(alpha=ANY_REALS, beta=ANY_REALS)
def solution(m: int, alpha: Family, beta: Family, *, scale: int = 1) -> Statement:
    """For the listed orders SymPy's solution $c$ solves the square system for all real data, so $M$ is invertible and
    $H$ is unique.

    The paper has this from Proposition 2, by the scaling and the phases. Here $c$ is put back into the
    conditions. The kernel multiplies them out up to $m = 2$, and past that FLINT's polynomials do.
    """
    conditions, pairs = fourier.hermite_system(m), []
    for index, (row, datum) in enumerate(zip(conditions.matrix.tolist(), conditions.data, strict=True), 1):
        product = dot(map(split, row), _coefficients(m).values()).named(f"(Mc)_{{{index}}}")
        pairs += [(product.real, split(scale * datum).real), (product.imaginary, as_expr(0))]
    return identities(pairs)


def _drawn_data() -> Any:
    from verify import strategies

    return strategies.hermite_data(max_order=5)


def _uneven_data(m: int) -> tuple[list[Fraction], list[Fraction]]:
    return [Fraction((-2) ** s, s + 3) for s in range(m + 1)], [Fraction(7 - s**2, 5) for s in range(m + 1)]


@paper.claim("proposition-3/enclosures", covers="Proposition 3")
@must_refute(offset=Fraction(1, 10**30))
@sampled(data=_drawn_data, examples=10)
@for_each(data={f"a list of order {m}": _uneven_data(m) for m in (0, 1, 9)})
def enclosures(data: tuple[list[Fraction], list[Fraction]], *, offset: Fraction = Fraction(0)) -> Statement:
    """The $H$ that the certified errors use, solved for in ball arithmetic, meets the conditions to 40 decimals."""
    modes = fourier.hermite_amplitudes(*([datum + offset for datum in side] for side in data), digits=110)
    amplitudes = [(n, enclosed(f"a_{{{n}}}", a), enclosed(f"b_{{{n}}}", b)) for n, a, b in modes]
    return And(
        *(
            abs(named(f"H^{{({s})}}({end})", _derivative(amplitudes, s, end)) - datum) < _AGREEMENT
            for end, side in zip((-1, 1), data, strict=True)
            for s, datum in enumerate(side)
        )
    )


@paper.exhibit("proposition-3/small-orders")
def small_orders() -> list[Equation]:
    import sympy

    system, y = fourier.hermite_system(1), sympy.Symbol("y", real=True)
    terms = (c * sympy.exp(sympy.I * w * y) for c, w in zip(system.unknowns, system.frequencies, strict=True))
    shown = [
        Equation("H(y) = " + " + ".join(map(sympy.latex, terms)), "The form (24), for $m = 1$."),
        Equation(system.latex(), "SymPy differentiates each term. The rows are $H(-1)$, $H'(-1)$, $H(1)$ and $H'(1)$."),
        Equation(system.scaled().latex(), "It scales each row to Gaussian integers, and then inverts the matrix."),
    ]
    for m in range(3):
        positive = list(fourier.hermite_solution(m).items())[m + 1 :]
        factored = ((c, sympy.factor_terms(value).as_independent(*value.free_symbols)) for c, value in positive)
        lines = (f"{sympy.latex(c / size)} = {sympy.latex(rest)}" for c, (size, rest) in factored)
        caption = f"The solution for $m = {m}$. Putting $-i$ for $i$ gives $c_{{-n}}$."
        shown.append(Equation(r"\begin{array}{l} " + r" \\ ".join(lines) + r" \end{array}", caption))
    return shown

"""Hypothesis strategies for targets."""

from fractions import Fraction

from hypothesis import strategies as st

from verify.formula import Expr, atan, cos, exp, sin, total, where
from verify.targets.target import Target, as_target
from verify.targets.taylor import X

_AMPLITUDES = st.integers(-16, 16).map(lambda n: Fraction(n, 4))
_RATES = st.integers(1, 12).map(lambda n: Fraction(n, 2))

_SHAPES = st.one_of(
    st.integers(1, 4).map(lambda n: X**n),
    st.builds(lambda wave, rate, phase: wave(rate * X + phase), st.sampled_from([sin, cos]), _RATES, _AMPLITUDES),
    _AMPLITUDES.map(lambda rate: exp(rate / 2 * X)),
    _RATES.map(lambda rate: 1 / (1 + rate * X**2)),
    _RATES.map(lambda rate: atan(rate * X)),
)


def analytic_formulas() -> st.SearchStrategy[Expr]:
    """Short sums of powers, waves, exponentials and bumps in x, analytic on the whole line."""
    terms = st.lists(st.builds(lambda size, shape: size * shape, _AMPLITUDES.filter(bool), _SHAPES), max_size=3)
    return st.builds(lambda level, parts: total([level, *parts]), _AMPLITUDES, terms)


def piecewise_targets(*, jump: bool = True) -> st.SearchStrategy[Target]:
    """Targets on [-1, 1] in the class of Theorem 3, for every m; without ``jump``, in that of Theorem 2.

    >>> from hypothesis import find
    >>> print(*find(piecewise_targets(), lambda target: target.smoothness(0, 0) < 0).break_points)
    0
    """
    pieces = analytic_formulas()
    formulas = st.builds(lambda left, right: where(X <= 0, left, right), pieces, pieces) if jump else pieces
    return formulas.map(as_target)

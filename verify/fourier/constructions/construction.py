"""The networks of Theorems 1, 2 and 3 for a given target, and their certified errors.

The error of Theorem 3 is D + E: the depth term D = q - Q_L, which lives in a layer of width 2^-L, and the width term
E = g - G_W. In L^2, Parseval's identity gives E and its overlap with D from coefficients alone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import acb, arb

from verify.arithmetic import Enclosure, bits_for, precision
from verify.arithmetic.recording import recorded
from verify.errors import InputError
from verify.formula import ExprLike, Interval, as_expr, parse, pi
from verify.fourier.constructions.decomposition import Decomposition, Subtraction, decomposition, require_class
from verify.fourier.constructions.overshoot import excesses, overshoot_of
from verify.fourier.constructions.sign import sign_network
from verify.fourier.constructions.sign_errors import sign_norm
from verify.fourier.constructions.transition import transition
from verify.fourier.constructions.wave_rows import hermite_neurons
from verify.fourier.network.layers import Layer, Neuron
from verify.fourier.network.network import FourierNetwork
from verify.fourier.network.rescaling import rescaled
from verify.kernel import algebra
from verify.limits import DEPTH, DIGITS, SMOOTHNESS, WIDTH, Limit
from verify.measure.extremes import measure_above
from verify.measure.model import Model
from verify.measure.norms import Exponent, ExponentLike, as_exponent, norm, over_length, power
from verify.measure.quantities import half_width
from verify.measure.refinement import refine
from verify.measure.spectrum import fourier_sum
from verify.measure.waves import Wave
from verify.targets import Point, Target, TargetLike, as_target
from verify.targets.taylor import value_at

# Away from L^2, G_W is held as W panels, each with terms and digits in proportion to the digits asked for.
_PANEL_WORK = Limit("for any measure but the L^2 error, W times the square of the number of digits", 100_000_000)
_SHARED_BITS = 64  # cells whose expected cancellation differs by less share their coefficients


@dataclass(frozen=True)
class Construction:
    """The plan of a network, which can be refined to any precision. Made by ``construct`` or ``truncated_series``.

    >>> network = construct("1 + x if x <= 0 else 1 + cos(pi*x)", m=4, W=160, L=20)
    >>> network.error().text(12), network.width_term().text(3)
    ('0.00125614025196', '5.68e-12')
    >>> network.network()
    <FourierNetwork on [-1, 1]: depth 21, 112 neurons>
    """

    target: Target
    m: int | None
    W: int | None
    L: int | None

    @property
    def theorem(self) -> int | None:
        """1, 2 or 3; None for a plain Fourier series."""
        return 1 if self.W is None else None if self.m is None else 2 if self.L is None else 3

    @recorded
    def error(self, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
        """The L^p norm of the target less the network."""
        return self._norm(p, digits, depth=self.L is not None, width=self.W is not None)

    @recorded
    def depth_term(self, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
        """The norm of q - Q_L, which is what is left as W grows."""
        return self._norm(p, digits, depth=self.L is not None, width=False)

    @recorded
    def width_term(self, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
        """The norm of r - R_W, which is what is left as L grows."""
        return self._norm(p, digits, depth=False, width=self.W is not None)

    @recorded
    def overshoot(self, *, digits: int = 15) -> Enclosure:
        """The furthest that the network gets from the band between f(x) and f(x) carried across the jump.

        >>> construct("1 - abs(x)", m=1, W=40, L=30).overshoot().text(3)
        '0.608'
        """
        if self.theorem == 1:
            return Enclosure.exactly(0)
        return self._of_error(lambda error, bits: overshoot_of(error, self.target, bits), digits)

    @recorded
    def overshoot_width(self, *, threshold: ExprLike | str | None = None, digits: int = 15) -> Enclosure:
        """The length of the set where the overshoot exceeds the threshold, by default half its height."""
        if self.theorem == 1:
            return Enclosure.exactly(0)
        if threshold is None and 0 in self.overshoot(digits=1):
            raise InputError("the overshoot cannot be told from 0, so it has no width; give a threshold")

        def width(error: Model, bits: int) -> arb:
            level = overshoot_of(error, self.target, bits) / 2 if threshold is None else _level(threshold)
            return self._above(excesses(error, self.target, bits), level)

        return self._of_error(width, digits)

    @recorded
    def error_width(self, *, threshold: ExprLike | str, digits: int = 15) -> Enclosure:
        """The length of the set where the error exceeds the threshold in size.

        >>> [construct("sign(x)", L=L).error_width(threshold=0.01).text(4) for L in (10, 11)]
        ['0.005349', '0.002675']
        """
        return self._of_error(lambda error, _: self._above((error, -error), _level(threshold)), digits)

    def grid_error(self, *, p: ExponentLike = 2, points: int = 1000) -> float:
        """What equispaced points in doubles would report for the error. It is not certified, and is often wrong."""
        from verify.fourier.constructions.grid import grid_norm

        return grid_norm(self.target, lambda _, s: self._reference_network(bits_for(17))(s), as_exponent(p), points)

    @recorded
    def network(self, digits: int = 17) -> FourierNetwork:
        """The network itself. On [-1, 1] each weight is exact or an enclosure; elsewhere it is a rounded decimal."""
        network = self._reference_network(bits_for(DIGITS.check(digits)))
        return network if network.domain == self.target.ends else rescaled(network, self.target.ends, digits=digits)

    @recorded
    def waves(self, part: Literal["jump", "end", "series"], *, digits: int = 15) -> list[tuple[Enclosure, ...]]:
        """The rows of one of the next three methods, as enclosures. The digits count from the size of the target."""
        parts = {"jump": self.jump_waves, "end": self.end_waves, "series": self.series_waves}
        if part not in parts:
            raise InputError(f'the part is "jump", "end" or "series", not {part!r}')
        return [tuple(map(Enclosure.from_arb, wave)) for wave in parts[part](bits_for(DIGITS.check(digits)))]

    def jump_waves(self, bits: int = 64) -> list[Wave]:
        """H, as rows (w, a, b) for a sin(w y) + b cos(w y)."""
        return self._parts(bits).jump_waves

    def end_waves(self, bits: int = 64) -> list[Wave]:
        """The Hermite part of R_W."""
        return self._parts(bits).end_waves

    def series_waves(self, bits: int = 64) -> list[Wave]:
        """G_W, from k = 0 up."""
        with precision(self._parts(bits).precision):
            mean, *others = self.coefficients(bits)
            return [(arb(0), arb(0), mean.real)] + [
                (arb.pi() * k, -2 * c.imag, 2 * c.real) for k, c in enumerate(others, 1)
            ]

    def coefficients(self, bits: int = 64) -> list[acb]:
        """The Fourier coefficients of g, for k = 0, ..., W/2."""
        return self._parts(bits).spectrum.upto((self.W or 0) // 2)

    def _parts(self, bits: int) -> Decomposition:
        return decomposition(Subtraction(self.target, self.m, self.theorem == 3), bits)

    def _reference_network(self, bits: int) -> FourierNetwork:
        if self.W is None:
            return sign_network(self.L or 1)
        series = [Neuron(k * pi if k else 0, a, b) for k, (_, a, b) in enumerate(self.series_waves(bits))]
        shallow = hermite_neurons(self.end_waves(bits)) + series
        if self.L is None:
            return FourierNetwork([Layer(x=shallow)])
        *early, last = sign_network(self.L).layers
        with_sine = Layer(x=[*last.x, Neuron(1, sine=1)], previous=last.previous)
        return FourierNetwork([*early, with_sine, Layer(x=shallow, previous=hermite_neurons(self.jump_waves(bits)))])

    def _norm(self, p: ExponentLike, digits: int, *, depth: bool, width: bool) -> Enclosure:
        exponent = as_exponent(p)
        if width and exponent != 2:
            self._check_work(digits)

        def on_reference(bits: int) -> arb:
            if not (depth or width):
                return arb(0)
            if self.W is None:
                return sign_norm(self.L or 1, exponent, bits)
            if exponent == 2 and width:
                return power(self._squared_error(bits, depth=depth), Fraction(1, 2))
            with precision(self._parts(fine := self._finer(bits, exponent, depth=depth)).precision):
                return norm(self._difference(bits, fine if width else None, depth=depth), exponent, bits_for(digits))

        return refine(lambda bits: over_length(on_reference(bits), half_width(self.target), exponent), digits=digits)

    def _of_error(self, measure: Callable[[Model, int], arb], digits: int) -> Enclosure:
        self._check_work(digits)
        return refine(lambda bits: measure(self._error_model(bits), bits), digits=digits)

    def _check_work(self, digits: int) -> None:
        _PANEL_WORK.check((self.W or 0) * DIGITS.check(digits) ** 2)

    def _finer(self, bits: int, p: Exponent, *, depth: bool) -> int:
        """The accuracy needed of g, given how small the error is expected to be. Parseval squares that."""
        smallness = ((self.m + 1.5) if self.m is not None else 0.5) * math.log2(math.pi * ((self.W or 0) // 2 + 1))
        expected = min(smallness, (self.L or 0) / p) if depth else smallness
        return bits + _SHARED_BITS * math.ceil(expected * (2 if p == 2 else 1) / _SHARED_BITS)

    def _squared_error(self, bits: int, *, depth: bool) -> arb:
        fine = self._finer(bits, Fraction(2), depth=depth)
        with precision(self._parts(fine).precision):
            coefficients = self.coefficients(fine)
            total = self._parts(fine).energy - _inner_product(coefficients, coefficients)
            if depth:
                term = self._parts(bits).depth(self.L or 1)
                projected = _inner_product(coefficients, term.spectrum.upto(len(coefficients) - 1))
                total += term.energy + 2 * (term.overlap - projected)
            return total

    def _difference(self, bits: int, fine: int | None, *, depth: bool) -> Model:
        """D if ``depth``, plus E at the accuracy ``fine`` if that is given."""
        terms = [self._parts(bits).depth(self.L or 1).model] if depth else []
        if fine is not None:
            parts = self._parts(fine)
            terms.append(parts.remainder - fourier_sum(self.coefficients(fine), parts.tolerance))
        return sum(terms[1:], terms[0])

    def _error_model(self, bits: int) -> Model:
        if self.W is None:
            gap = transition(self.L or 1, bits).whole()
            return Model.joined([-gap.mirrored(), gap])
        fine = self._finer(bits, math.inf, depth=self.L is not None)
        with precision(self._parts(fine).precision):
            return self._difference(bits, fine, depth=self.L is not None)

    def _above(self, models: Iterable[Model], level: arb) -> arb:
        return sum((measure_above(model, level) for model in models), arb(0)) * half_width(self.target)


def _level(threshold: ExprLike | str) -> arb:
    level = parse(threshold, []) if isinstance(threshold, str) else as_expr(threshold)
    if algebra.sign(level) != 1:
        raise InputError(f"the threshold is {threshold}; it must be positive")
    return value_at(level, arb(0))


def _inner_product(ones: list[acb], others: list[acb]) -> arb:
    """The integral of the product of two real Fourier sums."""
    products = [(one * other.conjugate()).real for one, other in zip(ones, others, strict=True)]
    return 4 * sum(products, arb(0)) - 2 * products[0]


@recorded
def construct(
    target: TargetLike,
    *,
    m: int | None = None,
    W: int | None = None,
    L: int | None = None,
    on: Interval | str | None = None,
) -> Construction:
    """The network of Theorem 3 given m, W and L; of Theorem 2 given m and W; of Theorem 1 given sign(x) and L.

    An interval other than [-1, 1] is mapped onto it, so Theorem 3 takes the jump in its middle.

    >>> construct("abs(x - 1/3)", m=1, W=10, L=5)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    verify.errors.InputError: the target's derivative of order 1 jumps at x = 1/3; ...
    """
    m, W, L = (None if n is None else limit.check(n) for n, limit in ((m, SMOOTHNESS), (W, WIDTH), (L, DEPTH)))
    if (m is None) != (W is None) or (W is None and L is None):
        raise InputError("give -m, -W and -L for Theorem 3, -m and -W for Theorem 2, or -L alone for Theorem 1")
    function = as_target(target, on)
    if W is None and not _is_sign(function):
        raise InputError("-L alone gives the network of Theorem 1, which is for sign(x); for this target add -m and -W")
    require_class(Subtraction(function, m, L is not None))
    return Construction(function, m, W, L)


@recorded
def truncated_series(target: TargetLike, W: int, *, on: Interval | str | None = None) -> Construction:
    """The target's own Fourier sum over |k| <= W/2, for comparison.

    >>> truncated_series("sign(x)", 400).overshoot().text(3)
    '0.179'
    """
    return Construction(as_target(target, on), None, WIDTH.check(W), None)


def _is_sign(target: Target) -> bool:
    values = [algebra.rational_value(piece.formula) for piece in target.pieces]
    return values == [-1, 1] and target.break_points[0].compare(Point(target.centre)) == 0

"""Taylor models: a formula on a polytope, as an exact polynomial and a bound on what that leaves out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from typing import Any

from flint import arb, fmpq, fmpq_mpoly

from verify.arithmetic import Balls, Series, Undefined, Unresolved, evaluate, hull, precision
from verify.arithmetic.images import image_signs
from verify.formula import Expr, fold, rational_value, to_fmpq
from verify.kernel import algebra
from verify.kernel.caching import cached_property
from verify.kernel.terms.records import OPERATIONS, UNKNOWN, Pieces, Trend, record_of
from verify.relu.geometry import bernstein
from verify.relu.geometry.polytopes import Affine, Polytope, RationalPoint, Simplex
from verify.relu.regional.endpoints import range_beside_an_end

BITS = 128
LARGEST = 10**100
_SMALLEST = fmpq(1, 10**300)
_BALLS = Balls(BITS)
_MOST_EXPANDED_POWER = 64


@dataclass(frozen=True)
class TaylorModel:
    """|formula - polynomial| <= error, almost everywhere on the region for which it was made.

    The polynomial's variables are 1, then the ``coordinates``, which lie in [-1, 1].
    """

    polynomial: fmpq_mpoly
    error: fmpq
    coordinates: tuple[Affine, ...]

    @property
    def degree(self) -> int:
        return bernstein.degree_of(self.polynomial)

    @property
    def largest(self) -> fmpq:
        """A crude bound on |formula|."""
        return _size(self.polynomial) + self.error

    def after(self, inner: Affine) -> TaylorModel:
        """This model in one variable, applied to an affine function's value."""
        return TaylorModel(self.polynomial, self.error, (self.coordinates[0].after(inner),))

    def _local(self, point: RationalPoint) -> list[fmpq]:
        return [fmpq(1), *[coordinate(point) for coordinate in self.coordinates]]

    def __call__(self, point: RationalPoint) -> fmpq:
        return self.polynomial(*self._local(point))

    @cached_property
    def _homogeneous(self) -> fmpq_mpoly:
        degree = self.degree
        terms = {(degree - sum(power), *power[1:]): value for power, value in self.polynomial.terms()}
        return self.polynomial.context().from_dict(terms)

    def on(self, simplex: Simplex) -> fmpq_mpoly:
        """The polynomial in the simplex's barycentric coordinates."""
        forms = map(bernstein.linear_form, zip(*map(self._local, simplex), strict=True))
        return self._homogeneous.compose(*forms, ctx=bernstein.ring(len(simplex)))

    def bounds(self, region: Polytope) -> tuple[fmpq, fmpq]:
        """Bounds on the formula, over the model's region or a part of it."""
        if self.degree < 2:
            values = list(map(self, region.vertices))
        else:
            values = [value for simplex in region.simplices() for value in bernstein.coefficients(self.on(simplex))]
        return min(values) - self.error, max(values) + self.error

    def products(self) -> list[tuple[fmpq, tuple[Affine, ...]]]:
        """The polynomial as a sum of multiples of products."""
        if self.degree < 2:
            return [(fmpq(1), (self.tangent,))]
        return [
            (coefficient, tuple(u for u, times in zip(self.coordinates, power[1:], strict=True) for _ in range(times)))
            for power, coefficient in self.polynomial.terms()
        ]

    @cached_property
    def tangent(self) -> Affine:
        """The polynomial's terms up to degree 1."""
        powers = bernstein.exponents(len(self.coordinates) + 1, 1)
        constant, *slopes = (self.polynomial[(0, *power[1:])] for power in powers)
        return sum(map(Affine.__mul__, self.coordinates, slopes), self.coordinates[0].level(constant))


def model_of(formula: Expr, names: Sequence[str], region: Polytope, *, order: int) -> TaylorModel | None:
    """None where the formula cannot be shown to be defined and bounded on the region.

    >>> from verify.formula import parse
    >>> model = model_of(parse("exp(x1)"), ["x1"], Polytope.box(1, 1), order=12)
    >>> float(model.error) < 1e-9, round(float(model((fmpq(1),))), 8)
    (True, 2.71828183)
    """
    models = _ModelArithmetic(names, region, order)
    with precision(BITS, order + 2):
        with suppress(Undefined, Unresolved):
            return fold(formula, models.combine)
        if len(names) == 1 and (values := range_beside_an_end(formula, names[0], *region.extent[0])) is not None:
            return models.between(values) if abs(values) < LARGEST else None
    return None


def _exact(value: arb) -> tuple[fmpq, fmpq]:
    """A ball's midpoint and radius."""
    if not abs(value) < LARGEST**3:
        raise Unresolved("too large")
    if abs(value.mid()) < _SMALLEST:
        return fmpq(0), _above(value.abs_upper())
    return value.mid().fmpq(), _above(value.rad())


def _above(value: arb) -> fmpq:
    return fmpq(0) if value.is_zero() else 2 * _SMALLEST if value < _SMALLEST else value.upper().fmpq()


def _on_its_stair(value: fmpq) -> arb:
    """The whole number itself, or else the middle between the two around it, which rounding cannot move off."""
    return arb(value.floor() + value.ceil()) / 2


def _size(polynomial: fmpq_mpoly) -> fmpq:
    return sum(map(abs, polynomial.coeffs()), fmpq(0))


@lru_cache(maxsize=256)
def _is_nonnegative(formula: Expr) -> bool:
    """By its form alone. Bernstein coefficients of x^2 + y^2 are negative on any obtuse triangle at the origin."""

    def combine(node: Expr, args: list[bool]) -> bool:
        if node.op == "pow":
            return args[0] or (node.args[1].op == "number" and node.args[1].payload % 2 == 0)
        if node.op in ("add", "mul", "div"):
            return all(args) or (node.op == "mul" and node.args[0] is node.args[1])
        return node.payload >= 0 if node.op == "number" else node.op in OPERATIONS and -1 not in image_signs(node.op)

    return fold(formula, combine)


@cache
def _kink(op: str) -> tuple[Expr, Expr, fmpq]:
    """A function in pieces as mean + slope * |edge|, in its placeholders."""
    record = record_of(op)
    assert isinstance(record.smoothness, Pieces)
    switch = record.smoothness.switch(*record.placeholders)
    slope = algebra.rational_value((switch.above - switch.below) / (2 * switch.edge))
    if slope is None or not record.is_continuous:
        raise Unresolved(f"the pieces of {op} do not meet in a plain kink")
    return algebra.simplify((switch.above + switch.below) / 2), switch.edge, to_fmpq(slope)


class _ModelArithmetic:
    """Arithmetic on the models of one region."""

    def __init__(self, names: Sequence[str], region: Polytope, order: int) -> None:
        self.names, self.region, self.order = list(names), region, order
        self.centre = tuple((low + high) / 2 for low, high in region.extent)
        self.scale = tuple((high - low) / 2 for low, high in region.extent)
        self.coordinates = tuple(
            Affine.of([int(i == k) for i in range(region.dimension)], -self.centre[k]) * (1 / self.scale[k])
            for k in range(region.dimension)
        )
        self.ring = bernstein.ring(region.dimension + 1)

    def model(self, polynomial: fmpq_mpoly, error: fmpq | int = 0) -> TaylorModel:
        return TaylorModel(polynomial, fmpq(error), self.coordinates)

    def constant(self, value: fmpq | int, error: fmpq | int = 0) -> TaylorModel:
        return self.model(self.ring.constant(value), error)

    def between(self, *values: arb) -> TaylorModel:
        ends = [middle + side * radius for middle, radius in map(_exact, values) for side in (-1, 1)]
        return self.constant((min(ends) + max(ends)) / 2, (max(ends) - min(ends)) / 2)

    def combine(self, node: Expr, args: list[TaylorModel]) -> TaylorModel:
        result = self._apply(node, args)
        if result.largest > LARGEST**3:
            raise Unresolved("too large")
        return result

    def _apply(self, node: Expr, args: list[TaylorModel]) -> TaylorModel:
        match node.op:
            case "number":
                return self.constant(to_fmpq(node.payload))
            case "variable":
                k = self.names.index(node.payload)
                return self.model(self.ring.gen(k + 1) * self.scale[k] + self.centre[k])
            case "pi" | "e":
                return self.between(_BALLS.operation(node.op)())
            case "add" | "sub":
                return self.add(args[0], args[1], 1 if node.op == "add" else -1)
            case "neg":
                return self.model(-args[0].polynomial, args[0].error)
            case "mul":
                return self.multiply(*args)
            case "div":
                return self.divide(*args)
            case "pow":
                return self.power(node, *args)
        record = record_of(node.op)
        if record.shape.trend is Trend.STAIRS:
            return self.step(node.op, args[0])
        if isinstance(record.smoothness, Pieces):
            return self.pieces(node, args)
        if any(parameter.variables for parameter in node.args[:-1]):
            raise Unresolved(f"{node.op} with a parameter that varies")
        parameters = [evaluate(parameter, _BALLS) for parameter in node.args[:-1]]
        return self.function(node.op, args[-1], before=parameters, nonnegative=_is_nonnegative(node.args[-1]))

    def pieces(self, node: Expr, args: list[TaylorModel]) -> TaylorModel:
        """A kink between two pieces that differ by a multiple of its edge, as those of abs, min and max do."""
        record = record_of(node.op)
        models = dict(zip(record.placeholders, args, strict=True))
        mean, edge, slope = _kink(node.op)
        mean_model, edge_model = (
            fold(part, lambda inner, parts: models[inner] if inner in models else self._apply(inner, parts))
            for part in (mean, edge)
        )
        size = self.magnitude(edge_model)
        return self.add(mean_model, self.model(size.polynomial * slope, size.error * abs(slope)))

    def add(self, left: TaylorModel, right: TaylorModel, sign: int = 1) -> TaylorModel:
        return self.model(left.polynomial + sign * right.polynomial, left.error + right.error)

    def multiply(self, left: TaylorModel, right: TaylorModel) -> TaylorModel:
        product = left.polynomial * right.polynomial
        error = left.error * right.largest + right.error * _size(left.polynomial)
        if bernstein.degree_of(product) <= (self.order if not error else 0):
            return self.model(product, error)
        kept = {}
        for power, coefficient in product.terms():
            if sum(power) > self.order:
                error += abs(coefficient)
            else:
                kept[power], rounding = _exact(arb(coefficient))
                error += rounding
        return self.model(self.ring.from_dict(kept), _above(arb(error)))

    def divide(self, top: TaylorModel, bottom: TaylorModel) -> TaylorModel:
        if bottom.degree == 0 and not bottom.error and not bottom.polynomial.is_zero():
            return self.multiply(top, self.constant(1 / bottom.polynomial.coeffs()[0]))
        return self.multiply(top, self.function("pow", bottom, after=[arb(-1)]))

    def power(self, node: Expr, base: TaylorModel, exponent: TaylorModel) -> TaylorModel:
        rational = rational_value(node.args[1])
        if rational is not None and rational.denominator == 1 and 0 <= rational <= _MOST_EXPANDED_POWER:
            return reduce(self.multiply, [base] * int(rational), self.constant(1))
        if node.args[1].variables:
            return self.function("exp", self.multiply(exponent, self.function("log", base)))
        return self.function(
            "pow", base, after=[evaluate(node.args[1], _BALLS)], nonnegative=_is_nonnegative(node.args[0])
        )

    def magnitude(self, value: TaylorModel) -> TaylorModel:
        low, high = value.bounds(self.region)
        if low >= 0 or high <= 0:
            return self.model(value.polynomial * (1 if low >= 0 else -1), value.error)
        return self.constant(max(-low, high) / 2, max(-low, high) / 2)

    def step(self, op: str, value: TaylorModel) -> TaylorModel:
        low, high = value.bounds(self.region)
        if not value.error and low < high:
            # A polynomial that is not constant reaches its bounds only on a set of measure zero.
            inward = min(high - low, fmpq(1)) / 2
            low, high = low + inward * (low.q == 1), high - inward * (high.q == 1)
        return self.between(*(_BALLS.operation(op)(_on_its_stair(end)) for end in (low, high)))

    def function(
        self,
        op: str,
        value: TaylorModel,
        *,
        before: Sequence[arb] = (),
        after: Sequence[arb] = (),
        nonnegative: bool = False,
    ) -> TaylorModel:
        """The better of the function's Taylor expansion and its bare range, which needs no smoothness.

        Its other arguments, before and after this one, are constants.
        """
        low, high = value.bounds(self.region)
        low = max(low, fmpq(0)) if nonnegative else low
        on_balls, span = _BALLS.operation(op), hull(arb(low), arb(high))
        is_monotone = (low >= 0 or high <= 0) if op == "pow" else record_of(op).shape.trend is not UNKNOWN
        flat = self.between(*(on_balls(*before, x, *after) for x in ([arb(low), arb(high)] if is_monotone else [span])))
        if value.degree == 0 or low == high:
            return flat
        series = Series(BITS, self.order + 1).operation(op)
        try:
            return min(
                self._expansion(lambda u: series(*before, u, *after), value, low, high),
                flat,
                key=lambda model: model.error,
            )
        except (Undefined, Unresolved):
            return flat

    def _expansion(self, function: Callable[[Any], Any], value: TaylorModel, low: fmpq, high: fmpq) -> TaylorModel:
        middle, radius = (low + high) / 2, (high - low) / 2
        taylor = Series(BITS, self.order + 1)
        at_middle, anywhere = (
            taylor.finish(function(taylor.variable(centre))) for centre in (arb(middle), hull(arb(low), arb(high)))
        )
        # In powers of (value - middle)/radius, so that the coefficients are as large as their terms.
        unit = self.model((value.polynomial - middle) / radius, value.error / radius)
        result = self.constant(0)
        for k in range(self.order, -1, -1):
            result = self.add(self.multiply(result, unit), self.between(at_middle[k] * radius**k))
        return self.add(
            result, self.constant(0, sum(map(abs, _exact(anywhere[self.order + 1] * radius ** (self.order + 1)))))
        )

"""The fields of each record, against its values and against each other."""

import math
from contextlib import suppress
from dataclasses import MISSING, FrozenInstanceError, fields
from fractions import Fraction
from itertools import pairwise

import pytest

from tests.kernel.records.samples import (
    LANDMARKS,
    NEAR,
    ORDINARY,
    at,
    call,
    grid,
    has_arguments,
    is_close,
    is_defined,
    knows,
    mp,
    names_of,
    parameters_of,
    records,
    reference,
    value_of,
    values,
)
from verify import Balls, InputError, Series, Undefined, Unresolved, evaluate, truth
from verify.formula import Expr, exp, formal_derivative, number, oo, variable
from verify.kernel.terms.records import (
    EVERYWHERE,
    OPERATIONS,
    UNKNOWN,
    Analytic,
    Decay,
    Equal,
    Floor,
    Growth,
    Pieces,
    Trend,
    interval_domain,
    register,
)

x = variable("x")


def smoothness_is(kind):
    return lambda record: isinstance(record.smoothness, kind)


def is_unary(record):
    return len(record.placeholders) == 1


@records()
def test_a_record_is_whole_and_cannot_be_changed(op):
    record = OPERATIONS[op]
    assert all(field.default is field.default_factory is MISSING for field in fields(record))
    assert not any(getattr(part, "_field_defaults", None) for part in vars(record).values())
    assert op not in ("root", "parity", "written"), "the normal form has atoms of its own by this name"
    with pytest.raises(FrozenInstanceError):
        record.domain = EVERYWHERE
    with pytest.raises(InputError, match="already"):
        register(record)


@records()
def test_what_needs_one_argument_has_one(op):
    record = OPERATIONS[op]
    own = (record.shape.trend, record.shape.period, *record.shape.limits, record.laws.inverse, record.expansion.far)
    assert is_unary(record) or all(field is UNKNOWN for field in own)


@records(has_arguments, knows("derivative"), knows("numerics.series"))
def test_the_derivative_agrees_with_the_series(op):
    taylor, compared = Series(200, 2), 0
    for point in values(op):
        for name in names_of(op):
            with suppress(Undefined, Unresolved, InputError):
                series = evaluate(call(op), taylor, {**at(op, point), name: taylor.variable(at(op, point)[name])})
                for k in (1, 2):
                    slope = evaluate(formal_derivative(call(op), name, k), Balls(200), at(op, point))
                    assert slope.overlaps(series[k] * k), (point, name, k)
                    compared += 1
    assert compared


@records(has_arguments, smoothness_is(Analytic), knows("numerics.series"))
def test_it_is_analytic_but_for_its_exceptions(op):
    taylor, exceptions = Series(100, 2), [value_of(point) for point in OPERATIONS[op].smoothness.except_at]
    for point in values(op):
        arguments = {**at(op, point), "x": taylor.variable(point[-1])}
        if not any(is_close(argument, exception, 1e-18) for argument in point for exception in exceptions):
            # With a parameter, a point of the domain may be isolated, as 2 is for (-1)^x.
            if len(point) == 1 or is_defined(op, (*point[:-1], point[-1] + NEAR / 2)):
                evaluate(call(op), taylor, arguments)
        elif len(point) == 1:
            with pytest.raises(Unresolved):
                evaluate(call(op), taylor, arguments)


@records(has_arguments, lambda record: record.is_continuous)
def test_it_is_continuous_on_its_domain(op):
    for point, value in values(op).items():
        for side in (-1, 1) if (op, point) != ("pow", (0, 0)) else ():
            beside = reference(op, (*point[:-1], point[-1] + side * NEAR**4))
            assert beside is None or is_close(beside, value, 1e-9), point


@records(smoothness_is(Pieces))
def test_the_pieces_give_its_values_and_have_no_series_at_their_edge(op):
    switch, taylor = OPERATIONS[op].smoothness.switch(*call(op).args), Series()
    assert OPERATIONS[op].domain is EVERYWHERE
    for point, value in values(op).items():
        side = int(mp.sign(value_of(switch.edge, **at(op, point))))
        assert is_close(value_of((switch.at, switch.above, switch.below)[side], **at(op, point)), value), point
        if not side:
            with pytest.raises(Unresolved):
                evaluate(call(op), taylor, {**at(op, point), "x": taylor.variable(point[-1])})


@records(smoothness_is(Floor))
def test_a_rounding_rounds_to_its_side(op):
    side = OPERATIONS[op].smoothness.side
    assert all(value == side * math.floor(side * point) for (point,), value in values(op).items())


@records(knows("shape.trend"))
def test_the_trend(op):
    trend = OPERATIONS[op].shape.trend
    assert interval_domain(op) is not None
    for ((left,), low), ((right,), high) in pairwise(values(op).items()):
        assert {Trend.RISING: low < high, Trend.FALLING: low > high, Trend.STAIRS: low <= high}[trend], (left, right)
        if trend is Trend.STAIRS and math.floor(right) < left:
            assert low == high


@records()
def test_the_image_and_the_laws_hold(op):
    record = OPERATIONS[op]
    laws = [] if record.laws.bounds is UNKNOWN else record.laws.bounds(call(op), *call(op).args)
    for point in values(op):
        for law in (record.shape.image.bounds_on(call(op)), *laws):
            assert truth(law, Balls(1500), at(op, point)), (law, point)


@records(is_unary)
def test_the_limits(op):
    for side, limit in zip((-1, 1), OPERATIONS[op].shape.limits, strict=True):
        if limit is not UNKNOWN:
            near, far = (reference(op, (side * Fraction(size),)) for size in (10**3, 10**12))
            if limit is oo or limit is -oo:
                assert (1 if limit is oo else -1) * (far - near) > 10
            else:
                assert is_close(far, value_of(limit), 1e-9)


@records(knows("shape.period"))
def test_the_period(op):
    for (point,), value in values(op).items():
        assert is_close(value_of(Expr(op, (x + OPERATIONS[op].shape.period,)), x=point), value)


@records(knows("laws.inverse"))
def test_the_inverse_lists_every_argument(op):
    period = OPERATIONS[op].shape.period
    for point in (point for point in ORDINARY[:-1] if is_defined(op, (point,))):
        misses = [option - x for option in OPERATIONS[op].laws.inverse(call(op))]
        found = [value_of(miss if period is UNKNOWN else miss / period, x=point) for miss in misses]
        assert any(is_close(turns, 0 if period is UNKNOWN else mp.nint(turns)) for turns in found), point


@records(knows("expansion.far"))
def test_the_form_for_large_arguments(op):
    far, limits = OPERATIONS[op].expansion.far, OPERATIONS[op].shape.limits
    for point in ORDINARY[:-1]:
        side, value = 1 if point > 0 else -1, reference(op, (point,))
        match far if value is not None else None:
            case Equal():
                assert is_close(value_of(far.formula(x, side), x=point), value)
            case Growth():
                assert all(is_close(value_of(far.factor(s * x, s) * exp(s * x), x=point), value) for s in (-1, 1))
            case Decay():
                assert abs(value - value_of(limits[side > 0])) <= value_of(exp(-(abs(x) ** far.power)), x=point)


@records(knows("expansion.singular"))
def test_the_form_beside_a_singular_point(op):
    compared = 0
    for parameters in parameters_of(op):
        for point in (point for point in grid(op) if point not in LANDMARKS and point.denominator > 1):
            if (value := reference(op, (*parameters, point))) is not None:
                form = OPERATIONS[op].expansion.singular(*map(number, parameters), x, 1 if point > 0 else -1)
                assert is_close(value_of(form, x=point), value), point
                compared += 1
    assert compared

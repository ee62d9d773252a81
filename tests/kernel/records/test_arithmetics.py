"""Every record in every arithmetic: each result holds the true value, and is not much wider than it has to be."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from flint import arb, fmpq
from latex2mathml.converter import convert

from tests.kernel.records.samples import (
    LANDMARKS,
    NEAR,
    ORDINARY,
    along,
    as_mpf,
    at,
    call,
    grid,
    has_arguments,
    holds,
    is_close,
    is_defined,
    knows,
    lies_in,
    mp,
    names_of,
    parameters_of,
    points,
    records,
    reference,
    unchecked,
    value_of,
    values,
)
from verify import Balls, Doubles, Exact, Multiprecision, Series, Undefined, Unresolved, evaluate, parse
from verify.arithmetic import ball, hull, precision
from verify.formula import Interval, from_sympy, number, substitute, to_latex, to_sympy, variable
from verify.kernel.algebra import simplify
from verify.kernel.germs import coefficients
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import Germs
from verify.kernel.numbers import ranges
from verify.kernel.numbers.spans import Span, image
from verify.kernel.rejection import Rejected
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.records import OPERATIONS, is_call

x = variable("x")


@records(knows("numerics.ball"))
def test_balls_at_points(op):
    for point, value in values(op).items():
        found = evaluate(call(op), Balls(160), at(op, point))
        assert holds(found, value) and as_mpf(found.rad()) <= 1e-30 * (1 + abs(value)), point


@records(knows("numerics.ball"))
def test_exact_values(op):
    for point, value in values(op).items():
        assert is_close(value_of(evaluate(call(op), Exact(), at(op, point)).to_expr()), value), point


@records(knows("libraries.mpmath"))
def test_mpmath(op):
    for point, value in values(op).items():
        assert is_close(evaluate(call(op), Multiprecision(40), at(op, point)), value, 1e-30), point


@records(knows("libraries.numpy"))
def test_numpy(op):
    for point, value in values(op).items():
        assert is_close(float(evaluate(call(op), Doubles(), at(op, point))), value, 1e-6 if abs(value) > 1e4 else 1e-11)


@records(knows("libraries.sympy"))
def test_sympy(op):
    for point, value in list(values(op).items())[::4]:
        formula = substitute(call(op), at(op, map(number, point)))
        assert is_close(mp.mpf(str(to_sympy(formula).evalf(40, chop=1e-60))), value, 1e-25), point
    back, (point, value) = from_sympy(to_sympy(call(op))), list(values(op).items())[-1]
    assert is_close(value_of(back, **at(op, point)), value)


@records()
def test_outside_the_domain_no_arithmetic_gives_a_value(op):
    record = OPERATIONS[op]
    for point in (point for point in points(op) if not is_defined(op, point)):
        for arithmetic in (Balls(), Series(), Exact(), *[Multiprecision()] * knows("libraries.mpmath")(record)):
            with pytest.raises(Undefined):
                evaluate(call(op), arithmetic, at(op, point))
        assert not knows("libraries.numpy")(record) or math.isnan(evaluate(call(op), Doubles(), at(op, point)))
        if len(point) == 1 and knows("libraries.mpmath")(record):
            assert unchecked(op, *point) is None, f"the domain leaves out {point}"


@records()
def test_text_reads_back_under_each_spelling(op):
    formula = call(op)
    assert parse(str(formula)) is formula
    for spelling in OPERATIONS[op].name.spellings:
        assert parse(f"{spelling}({', '.join(names_of(op))})") is formula


@records()
def test_latex_shows_each_argument_and_no_other_operation(op):
    latex = to_latex(call(op))
    mathml = convert(latex)
    assert "\\" not in mathml and all(f"<mi>{name}</mi>" in mathml for name in names_of(op))
    assert [other for other in OPERATIONS if to_latex(call(other)) == latex] == [op]


def stretches(op):
    """Intervals with the points of the grid in them: neighbours, open and closed, long ones, and infinite ones."""
    line = grid(op)
    marks = [-math.inf, *LANDMARKS[1:], Fraction(7, 2), math.inf]
    for low, high in [*pairwise(line), *combinations(marks, 2), *((mark, mark) for mark in LANDMARKS)]:
        for is_open in (False, True)[: 1 + (low in marks and low < high)]:
            inside = [point for point in line if low < point < high or (point in (low, high) and not is_open)]
            yield Span(low, high, is_open or math.isinf(low), is_open or math.isinf(high)), inside


def boxes(op):
    """A span for each argument, and points within. The parameters are single values, or range over two."""
    fixed = parameters_of(op)
    for first, second in [*zip(fixed, fixed, strict=True), *pairwise(fixed)]:
        spans = [Span.of(*sorted(ends)) for ends in zip(first, second, strict=True)]
        for span, inside in stretches(op):
            yield [*spans, span], [(*parameters, point) for parameters in {first, second} for point in inside]


def range_around(span):
    lower, upper = (None if math.isinf(end) else number(end) for end in (span.lower, span.upper))
    return ranges.hull(Interval(lower, upper, span.lower_open, span.upper_open))


@records(has_arguments)
def test_spans_hold_every_value(op):
    for spans, inside in boxes(op):
        found = image(op, *spans)
        for point in (point for point in inside if is_defined(op, point)):
            value = reference(op, point)
            assert lies_in(value, found.lower, found.upper) and int(mp.sign(value)) in found.signs, (spans, point)
            if abs(point[-1]) < 10:  # further out, the reference may round to a limit
                ends = (found.lower, found.lower_open), (found.upper, found.upper_open)
                assert not any(is_open and value == as_mpf(end) for end, is_open in ends), (spans, point)


@records(has_arguments)
def test_ranges_hold_every_value_and_are_regular_only_within_the_domain(op):
    with precision(64):
        for spans, inside in boxes(op):
            engine = ranges.Ranges()
            (found,) = engine.of((call(op),), at(op, map(range_around, spans)))
            for point in inside:
                if (value := reference(op, point)) is None:
                    assert not engine.regular, (spans, point)
                else:
                    assert lies_in(value, found.lower, found.upper) and not (found.nonzero and value == 0), (
                        spans,
                        point,
                    )


@records(has_arguments, knows("numerics.ball"))
def test_wide_balls_hold_every_value_and_only_within_the_domain(op):
    for spans, inside in boxes(op):
        if not all(span.is_bounded for span in spans):
            continue
        with precision(64):
            balls = [hull(ball(span.lower), ball(span.upper)) for span in spans]
        try:
            found = evaluate(call(op), Balls(), at(op, balls))
        except Undefined:
            assert not any(is_defined(op, point) for point in inside), spans
        except Unresolved:
            continue
        else:
            assert all(is_defined(op, point) and holds(found, reference(op, point)) for point in inside), spans


def ordinary_points(op):
    """Those with a neighbourhood in the domain, away from kinks and jumps."""
    singular = getattr(OPERATIONS[op].smoothness, "except_at", ())
    regular = [parameters for parameters in parameters_of(op) if set(singular).isdisjoint(map(number, parameters))]
    candidates = ((*parameters, point) for parameters in regular for point in ORDINARY[1:4:2])
    found = [p for p in candidates if all(is_defined(op, (*p[:-1], p[-1] + side * NEAR)) for side in (-1, 0, 1))]
    return found or [(*parameters, ORDINARY[-2]) for parameters in regular]


@records(has_arguments, knows("numerics.ball"), knows("numerics.range"), knows("numerics.span"))
def test_narrow_intervals_give_narrow_results(op):
    for *parameters, low in ordinary_points(op):
        first, last = (reference(op, (*parameters, end)) for end in (low, low + NEAR))
        allowed = 10 * (abs(last - first) + as_mpf(NEAR) * (1 + abs(first)))
        span = image(op, *map(Span.of, parameters), Span.of(low, low + NEAR))
        with precision(100):
            side = range_around(Span.of(low, low + NEAR))
            found, wide = ranges.range_of(along(op, parameters), {"x": side}), side.ball
            widths = span.upper - span.lower, found.upper - found.lower
        assert all(as_mpf(width) <= allowed for width in widths), (parameters, low)
        assert as_mpf(evaluate(along(op, parameters), Balls(100), {"x": wide}).rad()) <= allowed, (parameters, low)


@records(has_arguments, knows("numerics.series"))
def test_a_long_series_sums_to_the_value_nearby(op):
    """Each of its 15 terms is larger than the error allowed."""
    taylor, step = Series(400, 14), Fraction(1, 2**12)
    for *parameters, centre in ordinary_points(op):
        series = evaluate(along(op, parameters), taylor, {"x": taylor.variable(centre)})
        assert all(term.rad() < 1e-80 for term in series.coeffs())
        total = mp.polyval([as_mpf(series[k]) for k in range(14, -1, -1)], as_mpf(step))
        assert is_close(total, reference(op, (*parameters, centre + step)), 1e-45), (parameters, centre)


@records(has_arguments, knows("numerics.series"))
def test_a_series_of_an_argument_that_does_not_move_is_constant(op):
    taylor, (*parameters, centre) = Series(100, 3), ordinary_points(op)[0]
    series = evaluate(substitute(along(op, parameters), {"x": 0 * x + centre}), taylor, {"x": taylor.variable(1)})
    assert holds(series[0], reference(op, (*parameters, centre))) and all(series[k].contains(0) for k in (1, 2, 3))


@records(has_arguments, knows("numerics.series"))
def test_a_series_on_a_ball_holds_the_series_at_its_points(op):
    taylor = Series(100, 3)
    for parameters in parameters_of(op):
        formula = along(op, parameters)
        for low, high in pairwise(grid(op)):
            with precision(100):
                centre = hull(ball(low), ball(high))
            try:
                wide = evaluate(formula, taylor, {"x": taylor.variable(centre)})
            except (Undefined, Unresolved):
                continue
            for end in (low, high):
                narrow = evaluate(formula, taylor, {"x": taylor.variable(end)})
                assert all(wide[k].overlaps(narrow[k]) for k in range(4)), (parameters, low, high)


def germ_at(germ, t):
    def scale(a, b):
        return t ** arb(to_fmpq(a)) * (-t.log()) ** arb(to_fmpq(b))

    def monomial(a, b, rates):
        return scale(a, b) * sum((coefficients.ball(rate) * scale(*s) for s, rate in rates), arb(0)).exp()

    return sum((coefficients.ball(coefficient) * monomial(*m) for m, coefficient in germ), arb(0))


@records(has_arguments, knows("expansion.germ"))
def test_germs_hold_the_values_and_exist_only_within_the_domain(op):
    for parameters in parameters_of(op):
        regular = [point[-1] for point in ordinary_points(op) if point[:-1] == parameters][:1]
        for end, inward in ((end, inward) for end in (None, *LANDMARKS[1:4], *regular) for inward in (1, -1)):
            with precision(200):
                try:
                    germ = expand(
                        Germs(fmpq(1, 16), 4), along(op, parameters), end if end is None else number(end), inward
                    )
                except Rejected:
                    assert end not in regular, (parameters, end)
                    continue
                for t in (Fraction(1, 16), Fraction(1, 1000)):
                    value = reference(op, (*parameters, -inward / t if end is None else end + inward * t))
                    found = germ_at(germ, ball(t))
                    assert value is not None and holds(found, value), (parameters, end, inward, t)
                assert end not in regular or as_mpf(found.rad()) < 1e-6 * (1 + abs(value)), (parameters, end)


@records(has_arguments, lambda record: is_call(record.name.op))
def test_a_normal_form_is_defined_and_equal_wherever_the_function_is(op):
    for parameters in parameters_of(op):
        for argument in (x, -x, x + 1, 2 * x - 3, 1 / x):
            formula = substitute(along(op, parameters), {"x": argument})
            simple = simplify(formula)
            for point in (*LANDMARKS, *ORDINARY[1:5]):
                with suppress(Unresolved):
                    if (value := value_of(formula, x=point)) is not None:
                        found = value_of(simple, x=point)
                        assert found is not None and is_close(found, value), (formula, simple, point)

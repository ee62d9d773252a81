"""The rules on boxes, where a bound is nearly reached or only some of the literals fit."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb

from tests.prover.forging import remaining
from verify.formula import as_domains, parse, parse_statement, substitute
from verify.kernel.numbers.ranges import Range, fraction_of
from verify.kernel.numbers.working_precision import precision
from verify.kernel.rejection import Rejected
from verify.kernel.rules.boxes import cells
from verify.kernel.rules.boxes.cells import _mean_value_bound, _taylor_bound
from verify.kernel.rules.boxes.numeric_rules import dyadic
from verify.kernel.rules.goals import goals_of
from verify.kernel.terms.rationals import rational_value


def goal(text, on):
    domains = as_domains(on)
    (only,) = goals_of(parse_statement(text, domains), domains)
    return only


def covers(text, on, order):
    try:
        return remaining(goal(text, on), "cover", cells=[[0, order, 64]], bits=64) == []
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("text", "on", "order", "holds"),
    [
        ("x*y <= 1", "x in [0, oo), y in [0, 1]", 2, False),
        ("x*y >= -1", "x in (-oo, 0], y in [0, 1]", 2, False),
        ("x*y >= 0", "x in [0, oo), y in [0, 1]", 2, True),
        ("x*y <= 0", "x in (-oo, 0], y in [0, 1]", 2, True),
        ("x*y < 1", "x, y in [0, 1]", 2, False),
        ("x*y > 1", "x, y in [1, 2]", 2, False),
        ("x*y < 9/8", "x, y in [0, 1]", 2, True),
        ("x*y + 1/8 > 0", "x, y in [0, 1]", 2, True),
        ("x^2 < 1", "x in [-1, 1]", 1, False),
        ("x^2 < 9/8", "x in [-1, 1]", 1, True),
        ("x^3 < 1", "x in [-1, 1]", 2, False),
        ("x^3 < 9/8", "x in [-1, 1]", 2, True),
        ("x^4 < 1", "x in [-1, 1]", 3, False),
        ("x^2 + x + 1/4 > 0", "x in [-1, 1]", 1, False),
        ("x^2 + x + 9/32 > 0", "x in [-1, 1]", 1, True),
        ("x + y < 3/2 + floor(x)", "x in [-1/2, 0], y in [0, 1]", 1, False),
        ("x + 1/(x + y) > 0", "x in [-1, 1], y in [0, 1]", 1, False),
        ("x + y > 1/2", "x, y in [1/2, 1]", 1, True),
        ("x + y < 5/2", "x, y in [1/2, 1]", 1, True),
    ],
)
def test_one_cell_shows_what_is_true_with_room_and_nothing_false(text, on, order, holds):
    assert covers(text, on, order) is holds


LONG = 1 + Fraction(1, 2**40)  # more bits than the precision holds
SIDES = [(0, LONG), (-LONG, 0), (-1, 2), (-3, -1), (1, 3), (-LONG, 1), (-1, LONG)]


def side(ends):
    return Range(*(dyadic(Fraction(end)) for end in ends))


def is_below(bound, formula, cell):
    grids = [(low, Fraction(low + high) / 2, high) for low, high in cell.values()]
    values = (rational_value(substitute(formula, dict(zip(cell, point, strict=True)))) for point in product(*grids))
    return bound == arb.neg_inf() or fraction_of(bound) <= min(values)


@pytest.mark.parametrize("text", ["1 - x", "1 + x", "-x^2", "x^3", "x^2 - x^4", "x^5 - 2x"])
def test_a_taylor_bound_is_below_the_values(text):
    for ends, order in product(SIDES, (1, 2, 3)):
        with precision(32):
            assert is_below(_taylor_bound(parse(text), "x", side(ends), order), parse(text), {"x": ends})


@pytest.mark.parametrize("text", ["x*y", "-x*y", "-x^2 + 0*y", "y - (x - 2)^2", "y - (x + 2)^2", "x - y"])
def test_a_mean_value_bound_is_below_the_values(text):
    for first, second in product(SIDES, [(0, 0), (-1, 1), (-1, 0), (0, 1)]):
        with precision(32):
            bound = _mean_value_bound(parse(text), ["x", "y"], {"x": side(first), "y": side(second)})
        assert is_below(bound, parse(text), {"x": first, "y": second})


@pytest.mark.parametrize(
    ("text", "rule", "options"),
    [
        ("sin(x) > 2 or x < 7", "period", {"name": "x", "value": "2pi"}),
        ("x^2 < 0 or x >= 0", "through", {"name": "x", "parts": ["-x", "x"], "inverse": "x^2", "interval": "[0, oo)"}),
        ("x^2 + 1 > 0", "end", {"literal": 0, "inward": 1, "width": "3/10", "length": 4, "bits": 64}),
    ],
)
def test_a_step_that_fits_only_in_part_is_rejected(text, rule, options):
    with pytest.raises(Rejected):
        remaining(goal(text, "x in R"), rule, **options)


def test_a_mean_value_bound_holds_about_the_worst_centre_too(monkeypatch):
    monkeypatch.setattr(cells, "_best_centre", lambda side, slope: side.upper)
    with precision(32):
        bound = _mean_value_bound(parse("x + y"), ["x", "y"], {"x": side((-LONG, 0)), "y": side((0, 0))})
    assert fraction_of(bound) <= -LONG


def test_an_expansion_leaves_its_inner_end_to_the_rest():
    (rest,) = remaining(goal("x > 0", "x in (0, 1]"), "end", literal=0, inward=1, width="1/4", length=4, bits=64)
    assert rest.box == as_domains("x in [1/4, 1]")

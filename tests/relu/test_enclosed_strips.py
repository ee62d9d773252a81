from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings

from verify import InputError, NotReached, strips
from verify.formula import as_expr, pi, sqrt
from verify.relu import Irrational, arrangements, enclose_strips, widths
from verify.relu.geometry.real_cells import count_cells


def holds(enclosure, value):
    return Fraction(mpmath.nstr(value, 150)) in enclosure and enclosure.has_digits(15)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(160):
        yield


@settings(max_examples=60)
@given(arrangements())
def test_cells_do_not_change_with_an_irrational_scale(arrangement):
    """Scaling the box, the offsets and each equation keeps every coincidence, but hides it from the balls."""
    planes = [
        tuple(sqrt(k + 2) * entry for entry in (-plane.offset * pi, *plane.normal))
        for k, plane in enumerate(arrangement.planes)
    ]
    assert count_cells(planes, as_expr(arrangement.radius) * pi) == arrangement.cell_count


@settings(max_examples=20)
@given(arrangements(max_planes=3), widths())
def test_volumes_scale_with_the_box(arrangement, delta):
    d, planes = arrangement.dimension, [(plane.normal, plane.offset * sqrt(2)) for plane in arrangement.planes]
    exact = strips(arrangement.planes, delta, dimension=d, radius=arrangement.radius)
    found = enclose_strips(planes, delta * sqrt(2), dimension=d, radius=arrangement.radius * sqrt(2), digits=5)
    for name in ("volume", "strip_sum", "union_bound", "sharp_bound"):
        value, enclosure = getattr(exact, name) * type(exact.volume).root(2**d), getattr(found, name)
        assert enclosure.lower <= value <= enclosure.upper


def test_closed_forms():
    delta, root = mpmath.mpf(1) / 20, mpmath.sqrt(3)
    slanted = enclose_strips(["x1 + sqrt(3)*x2 = 0", "x1 = pi/4"], "1/20", dimension=3)
    assert holds(slanted.strip_sum, 2 * (8 * delta / root + 4 * delta))
    assert holds(slanted.volume, 2 * (8 * delta / root + 4 * delta - 8 * delta**2 / root))
    assert holds(enclose_strips(["x1 = pi/4"], "1/4").volume, 1.25 - mpmath.pi / 4)
    assert enclose_strips(["x1 = pi"], "1/4").volume.upper < 1e-90


@pytest.mark.parametrize(
    ("planes", "cells", "distinct"),
    [
        ([f"cos({k}*pi/6)*(x - 1/3) + sin({k}*pi/6)*(y - 1/pi) = 0" for k in range(12)], 12, 6),
        (["x + sqrt(3)*y = 1 + sqrt(3)"], 1, 1),  # touches a corner
        (["x + sqrt(3)*y = 1 + sqrt(3) - 1e-80", "x = 0"], 3, 2),
        (["x = pi/4", "x = atan(1) + 1e-99", "4*x = pi"], 3, 2),
        (["x + e*y + z = 0", "x - y = 0", "2*x + (e - 1)*y + z = 0"], 6, 3),  # through one line
    ],
)
def test_cells_are_exact(planes, cells, distinct):
    result = enclose_strips(planes, "1/10")
    assert (result.cells, result.planes) == (cells, distinct)


def test_the_command_takes_any_hyperplane(verify_command):
    report = verify_command("strips", "--plane", "(x1 + x2)/sqrt(2) = 1/3", "--delta", "0.05", "--json").json
    assert report["cells"] == 2 and "exact" not in report
    assert mpmath.mpf(report["volume"]["lower"]) < (mpmath.sqrt(72) - 2) / 30 < mpmath.mpf(report["volume"]["upper"])
    assert verify_command("strips", "--plane", "x1 = pi/4", "--delta", "0.05", "--picture", "s.svg").code == 0


def test_what_cannot_be_done_is_said():
    with pytest.raises(Irrational, match="enclose_strips"):
        strips(["x1 = pi/4"], "0.1")
    with pytest.raises(NotReached, match="fewer digits"):
        enclose_strips(["x1 = pi/4"], "0.1", digits=200)
    for plane, cause in [
        ("x1 = sqrt(-2)", "not a real"),
        ("(pi - pi)*x1 = e", "normal is zero"),
        ("x = e^999", "limit"),
    ]:
        with pytest.raises(InputError, match=cause):
            enclose_strips([plane], "0.1")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"delta": "-pi"}, "positive, not -pi"), ({"delta": "nan"}, "not a constant"), ({"dimension": 2}, "x3, beyond")],
)
def test_bad_sizes_are_named_as_typed(options, cause):
    with pytest.raises(InputError, match=cause):
        enclose_strips(["x1 + 1e-200*pi*x3 = 0"], **{"delta": "0.1", **options})

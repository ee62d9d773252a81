from fractions import Fraction
from itertools import product
from pathlib import Path

import mpmath
import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import qmc

from verify import InputError, NotReached, glue, parse
from verify.arithmetic import evaluate
from verify.arithmetic.doubles import Doubles
from verify.arithmetic.multiprecision import Multiprecision
from verify.formula import UNARY_FUNCTIONS, to_fmpq
from verify.relu import arrangements, multiply, network_of, product_error
from verify.relu.geometry.polytopes import Affine, Polytope, simplex_volume
from verify.relu.geometry.surds import as_fraction
from verify.relu.regional import mesh
from verify.relu.regional.models import model_of

EXAMPLES = Path(__file__).parents[2] / "examples"


@st.composite
def affine_problems(draw, dimension, max_planes):
    arrangement = draw(arrangements(dimension=dimension, max_planes=max_planes))
    pieces = {signs: draw(st.tuples(*[st.integers(-2, 2)] * (dimension + 1))) for signs in arrangement.cells}
    cells = {
        "".join("+" if s > 0 else "-" for s in signs): " + ".join(
            [*(f"{a}*x{k}" for k, a in enumerate(c[:-1], 1)), str(c[-1])]
        )
        for signs, c in pieces.items()
    }
    options = {"planes": arrangement.planes, "dimension": dimension, "radius": arrangement.radius, "cells": cells}
    options["delta"] = draw(st.sampled_from(["1/20", "1/4", "3/2"]))
    options["gate"] = draw(st.sampled_from(["theorem", "theorem", "one-sided"]))
    return options, pieces


def linear_regions(network, region):
    """Follows the weight matrices alone, cutting the region wherever a neuron changes sign."""
    d = network.dimension
    parts = [(region, [Affine.of([int(i == k) for i in range(d)], 0) for k in range(d)])]
    for layer in network.layers:
        before, parts = parts, []
        for whole, values in before:
            rows = zip(layer.rows, layer.biases, strict=True)
            sums = [sum((values[i] * to_fmpq(w) for i, w in row), values[0].level(bias)) for row, bias in rows]
            pieces = [(whole, [])] if layer is not network.layers[-1] else [(whole, sums)]
            for total in sums if layer is not network.layers[-1] else []:
                outputs = (total.level(0), total)
                pieces = [
                    (p, [*done, v]) for r, done in pieces for p, v in zip(r.split(total), outputs, strict=True) if p
                ]
            parts += pieces
    return [(part, output) for part, (output,) in parts]


def squared_error_of_weights(result, pieces):
    arrangement, total = result.problem.arrangement, fmpq(0)
    d = arrangement.dimension
    for signs, coefficients in pieces.items():
        cell = Polytope.box(d, arrangement.radius)
        for sign, plane in zip(signs, arrangement.planes, strict=True):
            cell = cell.split(Affine.of(plane.normal, -plane.offset) * sign)[1]
        for region, output in linear_regions(result.network, cell):
            for simplex in region.simplices():
                e = [(output - Affine.of(coefficients[:-1], coefficients[-1]))(v) for v in simplex]
                total += simplex_volume(simplex) * (sum(e) ** 2 + sum(v * v for v in e)) / ((d + 1) * (d + 2))
    return as_fraction(total)


def sampled_error(result, target, points=2**15):
    arrangement, p = result.problem.arrangement, float(result.problem.p)
    x = (2 * qmc.Sobol(arrangement.dimension, seed=0).random(points) - 1) * float(arrangement.radius)
    values = x.T
    for weights, biases in result.network.dense_layers():
        output = weights @ values + biases[:, None]
        values = np.maximum(output, 0)
    return (np.mean(abs(output[0] - target(*x.T)) ** p) * float(arrangement.box_volume)) ** (1 / p)


@pytest.mark.parametrize(("dimension", "max_planes", "draws"), [(1, 4, 25), (2, 3, 12), (3, 2, 6)])
def test_exact_variant_has_exactly_the_error_of_its_weights(dimension, max_planes, draws):
    @settings(max_examples=draws)
    @given(affine_problems(dimension, max_planes))
    def check(problem):
        result = glue(**problem[0])
        assert result.exact == squared_error_of_weights(result, problem[1])
        assert result.error.lower <= result.sharp_bound.upper <= result.bound.upper

    check()


@pytest.mark.parametrize(
    ("dimension", "max_planes", "eta", "draws"), [(1, 3, "1/50", 15), (2, 2, "1", 5), (3, 1, "1", 4)]
)
def test_product_variant_encloses_the_error_of_its_weights(dimension, max_planes, eta, draws):
    @settings(max_examples=draws)
    @given(affine_problems(dimension, max_planes))
    def check(problem):
        result = glue(**problem[0], eta=eta)
        assert squared_error_of_weights(result, problem[1]) in result.integral
        assert result.error.upper <= result.sharp_bound.upper <= result.bound.upper

    check()


@pytest.mark.parametrize("delta", [Fraction(3, 10), Fraction(1), Fraction(1, 10**30)])
def test_jump_example(delta):
    assert glue(EXAMPLES / "relu-jump.toml", delta=delta).exact == 4 * delta / 3
    assert glue(EXAMPLES / "relu-jump.toml", delta=delta, gate="theorem").exact == 2 * delta / 3
    assert list(glue(EXAMPLES / "relu-jump.toml", delta=delta).network([-1, 1])) == pytest.approx([-1, 1])


@pytest.mark.parametrize("p", [1, "3/2", 2, 3, "7/3", 10])
def test_any_exponent(p):
    result = glue(planes=["x = 0"], cells={"-": -1, "+": 1}, delta="1/4", p=p)
    assert Fraction(1, 2) / (Fraction(p) + 1) in result.integral
    assert result.integral.has_digits(8)


@pytest.mark.parametrize("p", [2, 4])
def test_products_in_five_dimensions(p):
    result = glue(planes=["x1 = 0", "x2 = 0"], cells={"++": "x3 + x4 + x5", "otherwise": 0}, delta=1, eta="1e-12", p=p)
    gate = 1 - Fraction(1, 2) + Fraction(1, 9) if p == 2 else 1 - 1 + Fraction(6, 9) - Fraction(4, 16) + Fraction(1, 25)
    assert gate * 8 * (1 if p == 2 else Fraction(13, 5)) in result.integral
    assert result.integral.has_digits(9)


@pytest.mark.parametrize(
    "formula",
    ["exp(x)*sin(9x)", "sqrt(x)", "sin(x)/x", "x*log(x)", "x^x", "exp(-1/x)", "sqrt(1 - x^2)", "|x - 1/3|", "pi*x + 1"],
)
def test_curved_pieces_on_a_line(formula):
    result = glue(planes=["x = 0"], cells={"-": 0, "+": formula}, delta="1/8", eps="1/100")
    f = lambda t: evaluate(parse(formula), Multiprecision(20), {"x": Fraction(float(t))})  # noqa: E731
    regions = linear_regions(result.network, Polytope.simplex(((fmpq(0),), (fmpq(1),))))
    total = 0
    for region, g in regions:
        low, high = map(float, region.extent[0])
        cuts = [low, 1 / 3, high] if low < 1 / 3 < high else [low, high]
        error = lambda t: float(g.gradient[0]) * t + float(g.constant) - float(f(t))  # noqa: B023, E731
        total += mpmath.fp.quad(lambda t: error(t) ** 2 if t > 0 else 0, cuts, maxdegree=3)  # noqa: B023
        assert high <= 1 / 8 or max(abs(error(t)) for t in np.linspace(max(low, 1 / 8), high, 5)) <= 0.01
    assert float(result.integral.lower) * (1 - 1e-7) <= total <= float(result.integral.upper) * (1 + 1e-7)
    assert result.error.has_digits(2)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("sin(2x)*cos(y)", {"eta": "1e-4"}),
        ("sqrt(x^2 + y^2)", {"eps": "1/10"}),
        ("sqrt(x + 2y)", {"p": 1}),
        ("x*y + 1", {"p": "5/2", "radius": "3/2"}),
        ("x*y + z", {"eps": "1/4"}),
        ("cos(x - y + z + x4)", {"eps": "1/10"}),
    ],
)
def test_curved_pieces_in_several_dimensions(formula, options):
    result = glue(planes=["x + 2y = 0"], cells={"-": 1, "+": formula}, **{"delta": "1/4", "eps": "1/30", **options})

    def target(*x):
        return np.where(
            x[0] + 2 * x[1] > 0,
            evaluate(parse(formula), Doubles(), dict(zip(["x", "y", "z", "x4"], x, strict=False))),
            1,
        )

    assert sampled_error(result, target) == pytest.approx(float(result.error), rel=4e-3)
    assert result.error.has_digits(2)
    assert result.error.upper <= result.sharp_bound.lower
    assert result.regional_error <= result.eps
    # The pieces that were certified are those of the network that was built.
    regional = result.construction.regionals[1]
    for patch in regional.patches[:: len(regional.patches) // 12 + 1]:
        centre = patch.region.centre
        assert regional(list(map(as_fraction, centre))) == as_fraction(patch.network(centre))
    x = (2 * qmc.Sobol(result.network.dimension, seed=1).random(2**12) - 1) * float(result.problem.arrangement.radius)
    x = x[x[:, 0] + 2 * x[:, 1] > 0.56]
    assert abs(result.network(x) - target(*x.T)).max() <= result.regional_error + 1e-12
    assert abs(target(*x.T)).max() <= result.B


FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "x", "1", "1/3", "pi", "2"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from([*UNARY_FUNCTIONS, "-"]),
            inner,
        )
        | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(
    FORMULAS, st.sampled_from([0, 1, -1, fmpq(1, 3)]), st.sampled_from([1, fmpq(1, 8), fmpq(1, 1000)]), st.booleans()
)
def test_models_contain_their_formulas(text, start, size, on_line):
    formula, names = parse(text.replace("y", "x") if on_line else text), ["x"] if on_line else ["x", "y"]
    corners = [[0], [1]] if on_line else [[0, 0], [1, 0], [1, 1]]
    region = Polytope.simplex(tuple(tuple(fmpq(start) + size * k for k in corner) for corner in corners))
    model = model_of(formula, names, region, order=5)
    for weights in product([1, 1009], repeat=len(corners)) if model else ():
        weights = [w + fmpq(k + 1, 17) for k, w in enumerate(weights)]
        point = tuple(
            sum(map(lambda w, x: w * x, weights, xs)) / sum(weights) for xs in zip(*region.vertices, strict=True)
        )
        arithmetic = Multiprecision(120)
        value = evaluate(
            formula - as_fraction(model(point)), arithmetic, dict(zip(names, map(as_fraction, point), strict=True))
        )
        assert float(abs(value)) <= float(model.error) * (1 + 1e-12) + 1e-60


@given(st.fractions(-1, 1, max_denominator=50), st.fractions(-1, 1, max_denominator=50), st.integers(0, 6))
def test_multiplication_network(u, v, teeth):
    network = network_of(lambda a, b: multiply(a, b, teeth), 2)
    assert abs(network.exact([u, v]) - u * v) <= product_error(teeth)
    assert (network.exact([0, v]), network.exact([1, v])) == (0, v)


@pytest.mark.parametrize(
    ("name", "tolerance"), [("jump", "1e-9"), ("crossing", "1/100"), ("smooth-side", "1e-3"), ("curved", "0.2")]
)
def test_a_tolerance_is_met(name, tolerance):
    result = glue(EXAMPLES / f"relu-{name}.toml", tolerance=tolerance)
    assert result.error.upper <= result.sharp_bound.upper <= Fraction(tolerance) < 3 * result.sharp_bound.lower


def test_keys_for_cells_agree():
    planes = ["x1 = 0", "x1 = x2", "-2*x1 = 0"]
    by_sign = glue(planes=planes, cells={"+*-": "x2", "- + +": 1, "--+": 0}, delta=0.1)
    by_words = glue(planes=planes, cells={"x > 0": "y", "y < x < 0": 1, "otherwise": 0}, delta=0.1)
    assert by_sign.network == by_words.network


@pytest.mark.parametrize("planes", [[], ["x = 5"]])
def test_a_single_cell(planes):
    assert glue(planes=planes, cells={"otherwise": "2x"}, delta=1, eta="1/10").network.exact(["1/3"]) == Fraction(2, 3)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"planes": ["0*x = 1"]}, "normal is zero"),
        ({"delta": 0}, "delta .* must be positive"),
        ({"delta": None}, "give delta"),
        ({"eta": -1}, "eta must not be negative"),
        ({"p": "1/2"}, "between 1 and"),
        ({"p": "inf"}, "half the jump"),
        ({"cells": {"-": 1}}, r'cell "\+" .* has no formula'),
        ({"cells": {"*": 1, "+": 2}}, "two formulas"),
        ({"cells": {"++": 1}}, "2 sign"),
        ({"cells": {"x < 1/2": 1}}, "cuts through a cell"),
        ({"cells": {"*": "1/x"}}, "unbounded near x1 = 0"),
        ({"cells": {"*": "tan(2x)"}}, "unbounded near x1 = -0.785"),
        ({"cells": {"*": "log(|x|)"}, "eps": 0}, "unbounded"),
        ({"cells": {"*": "1/(x^2 + y^2)"}}, "unbounded near x1 = 0, x2 = 0"),
        ({"cells": {"*": "sqrt(x)"}}, "undefined"),
        ({"cells": {"*": "sin(1/x)"}}, "oscillate"),
        ({"cells": {"*": "floor(3x)"}}, "jump"),
        ({"cells": {"*": "x^2"}, "eps": 0}, "needs eps > 0"),
        ({"cells": {"*": "x^2"}, "gate": "one-sided"}, "must be affine"),
        ({"cells": {"*": "x1*x2*x3*x4"}}, "limit for such a formula is 3"),
        (
            {"planes": [((k, 9), f"{k * k}/40") for k in range(-14, 14)], "cells": {"otherwise": 1}, "eta": 1e-40},
            "neurons",
        ),
        ({"cells": {"*": "y"}, "dimension": 1}, "dimension is 1"),
    ],
)
def test_bad_problems_name_their_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        glue(**{"planes": ["x = 0"], "cells": {"*": 1}, "delta": 0.1, "eps": 0.1, **change})


@pytest.mark.parametrize("change", [{"cells": {"*": "x*y"}, "eps": "1e-9"}, {"tolerance": "1e-3"}])
def test_what_is_out_of_reach_is_said(change):
    with pytest.raises(NotReached):
        glue(**{"planes": ["x = 0"], "cells": {"*": 1}, "delta": 0.1, **change})


def test_a_root_along_a_wall_is_given_up_early(monkeypatch):
    made, original = [], mesh.model_of
    monkeypatch.setattr(mesh, "model_of", lambda *args, **options: made.append(1) or original(*args, **options))
    with pytest.raises(NotReached, match="simplices"):
        glue(planes=["x + y = 0"], cells={"+": "x*sqrt(x + y)", "-": 0}, delta=0.01, eps=0.01)
    assert len(made) < 5000

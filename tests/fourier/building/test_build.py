import json
import pickle
from fractions import Fraction
from functools import cache

import mpmath
import numpy as np
import pytest

from verify import InputError, build, load_network
from verify.fourier import ToleranceNotMet, construct

JUMPING, HAT = "1 + x if x <= 0 else 1 + cos(pi*x)", "1 - abs(x)"

mp = mpmath.mp.clone()
mp.dps = 50
built = cache(build)


def stored_function(path):
    """The file, read with nothing from the package."""
    layers = [
        [[[mp.mpf(text) for text in row] for row in layer[side]] for side in ("x", "previous")]
        for layer in json.loads(path.read_text())["layers"]
    ]

    def value(x):
        y = mp.mpf(0)
        for sides in layers:
            y += sum(a * mp.sin(w * t) + b * mp.cos(w * t) for t, rows in zip((x, y), sides) for w, a, b in rows)  # noqa: B905
        return y

    return value


def test_the_certificate_is_true_of_the_file(tmp_path):
    result = built("exp(x) if x < sqrt(2) else x", tol=1e-9, on="[0, 3]")
    result.save(tmp_path / "net.json")
    network, jump = stored_function(tmp_path / "net.json"), mp.sqrt(2)
    nodes, weights = np.polynomial.legendre.leggauss(14)
    squares, stray = 0, 0
    for side, piece, length in ((-1, mp.exp, jump), (1, mp.mpf, 3 - jump)):
        edges = [0, *(mp.mpf(2) ** -k for k in range(69, 57, -1)), 1e-12, 1e-3, *mp.linspace(0.1, length, 6)]
        for low, high in zip(edges, edges[1:], strict=False):  # noqa: RUF007
            for node, weight in zip(nodes, weights, strict=True):
                x = jump + side * (low + (high - low) * mp.mpf(1 + node) / 2)
                value = network(x)
                squares += weight * (high - low) / 2 * (value - piece(x)) ** 2
                stray = max(stray, jump - value, value - mp.exp(jump)) if high < 1e-15 else stray
    assert float(result.error) == pytest.approx(float(mp.sqrt(squares)), rel=1e-4)
    assert result.error.upper <= 1e-9 and result.error.has_digits(15)
    assert 0.8 * float(result.overshoot) - 1e-8 <= stray <= float(result.overshoot) + 1e-8


def test_it_needs_under_half_the_papers_last_layer():
    network = built(JUMPING, tol=1e-10).network
    last = len(network.layers[-1].neurons)
    assert built(JUMPING, tol=1e-10).error.upper <= 1e-10 and network.neurons <= 60
    for m in range(1, 5):  # the paper's last layer has W/2 + 2m + 3 neurons
        assert construct(JUMPING, m=m, W=2 * (2 * last - 2 * m - 3), L=200).error(digits=2).lower > 1e-10


@pytest.mark.parametrize(("target", "low", "high", "spread"), [(JUMPING, 1, 2, 2), (HAT, 1, 1, 1)])
@pytest.mark.parametrize(("options", "allowed"), [({}, 0.05), ({"overshoot": 0.01}, 0.01), ({"overshoot": 2e-3}, 2e-3)])
def test_overshoot_is_bounded_and_its_enclosure_is_tight(target, low, high, spread, options, allowed):
    result = built(target, tol=1e-10, **options)
    distances = np.geomspace(1e-26, 1e-13, 20_000)
    values = result.network(np.concatenate([-distances, distances]))
    assert float(result.overshoot) == pytest.approx(max(values.max() - high, low - values.min(), 0), abs=1e-6)
    assert float(result.relative_overshoot) == pytest.approx(float(result.overshoot) / spread)
    assert result.relative_overshoot.upper <= allowed and result.error.upper <= 1e-10


@pytest.mark.parametrize(
    ("target", "on"),
    [
        ("sign(cos(3*x)) * exp(x) + x", "[0, 3]"),
        ("floor(5.5*x) * x", "[-1, 1]"),
        ("exp(x) if x < 0.3 else sin(3x) if x < 0.31 else x^2", "[-1, 1]"),
        ("sin(x) if x < 37 else log(x)", "[0, 100]"),
        ("abs(x - cos(x))", "[0, pi]"),
        ("1e-5 * sign(x - 1000.5) * x", "[1000, 1001]"),
        ("1/(1 + 25x^2)", "[-1, 1]"),
        ("1e6 + sign(x)", "[-1, 1]"),
    ],
)
def test_the_tolerance_is_met_with_modest_amplitudes(target, on):
    result = build(target, tol=1e-8, on=on, digits=3)
    x = np.random.default_rng(0).uniform(
        *(float(end) for end in (result.target.pieces[0].left, result.target.pieces[-1].right)), 2000
    )
    wanted = result.target.sample(x)
    assert result.error.upper <= 1e-8 and result.relative_overshoot.upper <= 0.05
    assert np.abs(result.network(x) - wanted).max() < 1e-6
    assert result.network.max_amplitude < 1000 * np.abs(wanted).max()


def test_a_tolerance_below_doubles_is_met():
    result = build("exp(x) * sign(x)", tol="1e-17", digits=3)
    assert result.error.upper <= Fraction(1, 10**17) < result.error_in_doubles


@pytest.mark.parametrize(("target", "most"), [("0", 0), ("3", 1), ("sign(x)", 22), ("abs(x)^5", 15)])
def test_simple_targets_get_simple_networks(target, most):
    assert build(target, tol=1e-5, digits=3).network.neurons <= most


def test_doubles_blur_a_jump_that_is_not_at_zero():
    result = built("exp(x) if x < sqrt(2) else x", tol=1e-9, on="[0, 3]")
    assert 1e-17 < result.rounding.blur < 1e-14 and 5e-9 < result.error_in_doubles < 2e-7
    assert built(JUMPING, tol=1e-10).error_in_doubles < 1.01e-10


def test_a_constant_has_no_range_to_compare_an_overshoot_with():
    result = build("3", m=1, W=4, L=5, digits=3)
    assert result.overshoot.lower > 0.5 and result.to_json()["relative_overshoot"] is None


def test_more_width_gives_less_error():
    narrow, wide = (build(JUMPING, width=width, digits=3) for width in (6, 12))
    assert len(wide.network.layers[-1].neurons) == 12 and wide.error.upper < narrow.error.lower / 1000


def test_an_overshoot_out_of_reach_keeps_the_best_network(monkeypatch):
    monkeypatch.setattr("verify.fourier.building.search._MOST_NEURONS", {True: 40})
    with pytest.raises(ToleranceNotMet, match="overshoot is") as caught:
        build(HAT, tol=1e-6, overshoot=1e-7, digits=3)
    assert pickle.loads(pickle.dumps(caught.value)).best.error.upper <= 1e-6


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tol": 0},
        {"tol": "-1e-3"},
        {"tol": float("nan")},
        {"tol": 1e-3, "L": 5},
        {"tol": 1e-3, "overshoot": 0},
        {"width": 0},
        {"m": 1, "W": 4, "L": 3, "overshoot": 0.1},
        {"tol": 1e-3, "on": "[1, 0]"},
        {"tol": 1e-3, "digits": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        build(JUMPING, **options)


def test_the_command_stores_the_papers_network(tmp_path, verify_command):
    report = verify_command("build", JUMPING, "-m", 4, "-W", 160, "-L", 100, "--out", "net.json", "--json").json
    assert Fraction(report["error"]["lower"]) <= Fraction("5.67672401986654956499882257483e-12")
    assert Fraction(report["error"]["upper"]) >= Fraction("5.67672401986654956499882257483e-12")
    assert (report["depth"], report["neurons"], load_network(tmp_path / "net.json").neurons) == (101, 192, 192)


def test_a_tolerance_out_of_reach_exits_3_and_leaves_the_file(tmp_path, verify_command):
    earlier = '{"format": "fourier-resnet", "version": 1}'
    (tmp_path / "net.json").write_text(earlier)
    finished = verify_command("build", "sqrt(x)", "--on", "[0, 1]", "--tol", "1e-12", "--out", "net.json", "--json")
    assert finished.code == 3 and "best error reached" in finished.err
    assert 1e-12 < float(finished.json["error"]["upper"]) < 1e-3
    assert (tmp_path / "net.json").read_text() == earlier


def test_many_kinks_keep_to_the_overshoot():
    built = build("|sin(x)|", on="[0, 50]", tol=1e-6, overshoot=0.05, digits=3)
    assert built.error.upper <= 1e-6 and built.network.neurons < 220


@pytest.mark.parametrize("command", [["build", "--tol", "1e-8"], ["compare"], ["study", "-L", "3"]])
def test_an_unwritable_output_is_refused_before_the_target_is_read(verify_command, tmp_path, command):
    (tmp_path / "taken").touch()
    finished = verify_command(*command, "1/x", "--out", "taken/result", "--json")
    assert finished.code == 2 and "taken is a file" in finished.json["failure"]

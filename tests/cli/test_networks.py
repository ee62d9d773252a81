"""The commands that make, evaluate and export stored networks."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import verify
from verify.fourier import FourierNetwork, ToleranceNotMet, sign_network, values_at
from verify.fourier.network.rescaling import rescaled

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("making", "domain", "inside", "outside"),
    [
        (("train", EXAMPLES / "samples.csv"), "[0.003, 9.995]", ["0.003", "9.995", "pi"], ["100", "0", "9.9951"]),
        (("build", "x", "--on", "[0, pi]", "--tol", 0.1), "[0, pi]", ["0", "pi", "4*atan(1)"], ["pi+1e-50", "-1e-99"]),
        (("build", "sign(x)", "-L", 3), "[-1, 1]", ["-1", "cos(0)"], ["-sqrt(2)", "1+1e-30", "1e400"]),
        (("glue", EXAMPLES / "relu-jump.toml"), "[-1, 1]", ["-1", "1"], ["1.001", "-3"]),
        (("glue", EXAMPLES / "relu-crossing.toml"), "[-1, 1]^2", ["-1,1"], ["0,2", "-9/8,0"]),
    ],
)
def test_eval_keeps_to_the_domain(making, domain, inside, outside, verify_here):
    verify_here(*making, "--out", "net.json")
    assert verify_here("eval", "net.json", *inside)[0] == 0
    for point in outside:
        code, printed = verify_here("eval", "net.json", inside[0], point)
        assert code == 2 and f"domain {domain}," in printed


def test_an_end_may_be_spelled_with_all_the_digits_of_its_double():
    network = FourierNetwork(sign_network(1).layers, (0.003, 0.1))
    assert len(values_at(network, [f"{0.1:.18e}", f"{0.003:.17g}"])) == 2
    with pytest.raises(verify.InputError, match="domain"):
        network.enclose(repr(float(np.nextafter(0.1, 1))))


@pytest.mark.parametrize(("start", "least", "most"), [(0, 0, 1e-13), (10**6, 1e-14, 1e-10), (17 * 10**11, 1e-7, 1e-4)])
def test_export_reports_what_doubles_lose(start, least, most, verify_here):
    network = rescaled(sign_network(1), (start, start + 299))
    verify.save_network(network, "net.json")
    loss = json.loads(verify_here("export", "net.json", "--json")[1])["loss_in_doubles"]
    x = start + np.arange(300.0)
    found = onnxruntime.InferenceSession("net.onnx").run(None, {"x": x[:, None]})[0].ravel()
    seen = np.abs(found - np.array(values_at(network, map(Fraction, x), digits=20), float)).max()
    assert least < loss < most and seen / 3 < loss < 3 * seen
    assert f"{loss:.1e}" in verify_here("export", "net.json")[1]


@pytest.mark.parametrize("name", ["-2.json", "-net.json", "-L", "--net.json"])
def test_a_value_that_starts_with_a_minus_is_kept_as_typed(name, verify_here, tmp_path):
    assert verify_here("build", "-x", "--tol", 0.01, "--out", name)[0] == 0
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert json.loads(Path(name).read_text())["certificate"]["target"] == "-x"
    code, printed = verify_here("eval", "--digits", 1, *["--"] * (name == "-L"), name, "-0.5")
    assert (code, printed) == (0, "0.5\n")


def test_an_option_without_its_value_is_refused(verify_here):
    code, printed = verify_here("build", "x", "--tol", 0.1, "--out")
    assert code == 2 and "requires an argument" in printed


def test_train_names_its_columns(verify_here):
    Path("-t.csv").write_text("n,-t,v\n" + "".join(f"{k},{k / 4},{k * k}\n" for k in range(9)))
    assert "x from 2 (-t), y from 1 (n)" in verify_here("train", "-t.csv", "--x", "-t", "--y", 1)[1]
    np.save("a.npy", np.column_stack([np.arange(9), np.arange(9) ** 2]))
    verify_here("train", "a.npy", "--out", "net.json")
    assert json.loads(Path("net.json").read_text())["training"]["columns"] == [1, 2]


@pytest.mark.parametrize(
    ("target", "width", "overshoot"),
    [("sign(x) + x", 2, "1e-6"), ("abs(x)", 3, "1e-4"), ("floor(2*x) + x^2", 6, "1e-5"), ("abs(x)", 1, "1e-8")],
)
def test_a_width_is_built_with_the_overshoot_asked_for_or_not_at_all(target, width, overshoot):
    try:
        built = verify.build(target, width=width, overshoot=overshoot)
    except ToleranceNotMet as failure:
        assert failure.best.relative_overshoot.upper > Fraction(overshoot) and "overshoot" in str(failure)
    else:
        assert built.relative_overshoot.upper <= Fraction(overshoot)
        assert len(built.network.layers[-1].neurons) == width


@pytest.mark.parametrize("key", ["x1 > 5", "x1 < 0 and x1 > 1/2", "-+", "not x1 < 2"])
def test_glue_names_a_key_that_selects_no_cell(key, verify_here):
    Path("p.toml").write_text(f'planes = ["x1 = 0", "x1 = 1/2"]\ndelta = 0.1\n[cells]\n"{key}" = 1\notherwise = 0\n')
    code, printed = verify_here("glue", "p.toml")
    assert code == 2 and f'"{key}" selects no cell' in printed

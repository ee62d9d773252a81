import json
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, glue, glued_figure, strips, strips_figure
from verify.relu import Problem, load_network
from verify.relu.storage import network_from

EXAMPLES = Path(__file__).parents[2] / "examples"
JUMP = (EXAMPLES / "relu-jump.toml").read_text()
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.sampled_from(["", "1/0", "-3/4", "x", "x1 = 0", "1e999", "+"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["+", "-", "weights"]), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("relu") / "net.json"
    glue(EXAMPLES / "relu-jump.toml").save(path)
    return path


def test_strips_command(verify_command, tmp_path):
    run = verify_command(
        "strips", "--plane", "-x1 = 0", "--plane", "x2=0", "--delta", "0.05", "--json", "--picture", "a.svg"
    )
    assert (run.code, run.json["exact"], run.json["cells"]) == (0, "39/100", 4)
    assert run.json["polynomial"] == {"expression": "8*delta - 4*delta**2", "from": "0", "to": "1"}
    assert run.json["strip_sum"] == {"lower": "0.4", "upper": "0.4"}
    assert (
        Fraction(run.json["union_bound"]["lower"]) ** 2
        < Fraction(8, 25)
        < Fraction(run.json["union_bound"]["upper"]) ** 2
    )
    assert (tmp_path / "a.svg").read_text().startswith("<svg")
    refused = verify_command("strips", "--plane", "x1 = 0", "--delta", "-1")
    assert (refused.code, "must be positive" in refused.err) == (2, True)


def test_glue_eval_and_export(verify_command, tmp_path):
    run = verify_command("glue", EXAMPLES / "relu-curved.toml", "--tol", "0.3", "--out", "net.json", "--json")
    assert Fraction(run.json["error"]["upper"]) < Fraction(run.json["sharp_bound"]["lower"]) < Fraction(3, 10)
    network = load_network(tmp_path / "net.json")
    (value,) = verify_command("eval", "net.json", "-0.5,1/3", "--json").json["values"]
    assert abs(Fraction(value) - network.exact(["-1/2", "1/3"])) < Fraction(1, 10**29)
    assert verify_command("export", "net.json", "--out", "net.onnx").code == 0
    points = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    (values,) = onnxruntime.InferenceSession(tmp_path / "net.onnx").run(None, {"x": points})
    assert values.ravel() == pytest.approx([float(network.exact(list(map(Fraction, x)))) for x in points], abs=1e-9)


def test_glue_does_not_overwrite_its_problem(verify_command, tmp_path):
    (tmp_path / "jump.toml").write_text(JUMP)
    assert verify_command("glue", "jump.toml", "--out", "jump.toml").code == 2
    assert (tmp_path / "jump.toml").read_text() == JUMP


def test_file_holds_the_weights_exactly(saved):
    assert load_network(saved) == glue(EXAMPLES / "relu-jump.toml").network
    values = [Fraction(1, 10)]
    for layer in json.loads(saved.read_text())["layers"]:
        sums = list(map(Fraction, layer["biases"]))
        for row, column, weight in layer["weights"]:
            sums[row] += Fraction(weight) * values[column]
        values = [max(value, 0) for value in sums]
    assert sums == [Fraction(-1, 3)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ("[[0, 0,", "[[0, 9,", "outside its layer"),
        ('"10/3"', '"1/0"', "fraction"),
        ("]}]}", "", "damaged"),
    ],
)
def test_damaged_networks(saved, tmp_path, old, new, cause):
    (tmp_path / "net.json").write_text(saved.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_network(tmp_path / "net.json")


def damage(data, document):
    holder = document
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3))):
            holder[key] = data.draw(JUNK)
            return document
        holder = holder[key]


@settings(max_examples=300)
@given(data=st.data())
def test_any_damage_gives_a_network_or_a_message(saved, data):
    document = {
        key: value for key, value in json.loads(saved.read_text()).items() if key in ("dimension", "radius", "layers")
    }
    try:
        network = network_from(damage(data, document), source="net.json")
    except InputError:
        return
    assert float(network.exact([1] * network.dimension)) == pytest.approx(
        network([[1] * network.dimension])[0], abs=1e-9
    )


@settings(max_examples=300)
@given(data=st.data())
def test_any_problem_is_solved_or_refused(data):
    fields = {key: value for key, value in tomllib.loads(JUMP).items() if key not in ("format", "version")}
    try:
        result = glue(**damage(data, fields))
    except InputError:
        return
    assert result.error.lower <= result.bound.upper


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_problem_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "p.toml").write_bytes(("# café\n" + JUMP).replace("\n", "\r\n").encode(encoding))
    assert Problem.load(tmp_path / "p.toml") == Problem.load(EXAMPLES / "relu-jump.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JUMP.replace("delta =", "detla ="), "did you mean delta"),
        (JUMP.replace("0.3", "3/10"), "go in quotes"),
        (JUMP.replace("version = 1", "version = 2"), "newer"),
        (JUMP.replace("p = 2\n", "") + "p = 2\n", "move it above"),
        ("", "planes is missing"),
    ],
)
def test_mistakes_in_a_problem_file(tmp_path, text, cause):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        Problem.load(tmp_path / "p.toml")


def test_pictures_show_the_data():
    band = strips_figure(strips(["x1 = 1/2"], "1/4")).panels[0].curves[0]
    assert set(band.x) == {0.25, 0.75}
    error = glued_figure(glue(EXAMPLES / "relu-smooth-side.toml")).panels[1].curves[0]
    assert (np.nanmin(error.y), np.nanmax(error.y)) == pytest.approx((-2, 1 / 16), abs=1e-4)
    assert len(glued_figure(glue(EXAMPLES / "relu-crossing.toml", eta=0)).panels) == 3
    with pytest.raises(InputError, match="two dimensions"):
        strips_figure(strips(["x3 = 0"], 1))

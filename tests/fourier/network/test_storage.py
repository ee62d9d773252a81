import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError, export, load_network, pi, save_network
from verify.fourier import FourierNetwork, Layer, Neuron, sign_network
from verify.fourier.network.storage import network_from

SAMPLE = {
    "format": "fourier-resnet",
    "version": 1,
    "domain": ["-1", "1"],
    "layers": [{"x": [["1.5707963267948966", "1", "0"]], "previous": []}],
}


def changed(**keys):
    return json.dumps(SAMPLE | keys)


def with_neuron(row):
    return changed(layers=[{"x": [row], "previous": []}])


def test_a_file_keeps_every_digit_and_an_exact_domain(tmp_path):
    long = "0." + "1234567" * 100
    network = FourierNetwork([Layer(x=[Neuron(long, "-1e-200", 5)]), Layer(previous=[Neuron(2, 0.1)])], (0, pi))
    save_network(network, tmp_path / "net.json", digits=5, notes={"about": "a test"})
    assert load_network(tmp_path / "net.json") == network
    document = json.loads((tmp_path / "net.json").read_text())
    assert document["layers"][0]["x"] == [[long, "-1e-200", "5"]]
    assert float(document["domain"][1]) == np.pi


def test_a_note_cannot_replace_the_layers(tmp_path):
    with pytest.raises(InputError, match="layers"):
        save_network(sign_network(2), tmp_path / "net.json", notes={"layers": []})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(SAMPLE)[:-9], "damaged"),
        ("[]", "JSON object"),
        (changed(version=2), "newer"),
        (changed(format="other"), "not a fourier-resnet"),
        (changed(layers=[]), "number of layers"),
        (changed(layers=[{"x": [], "prev": []}]), 'layer 1 needs the lists "x" and "previous"'),
        (changed(layers=[{"x": [], "previous": [["1", "1", "1"]]}]), "first layer"),
        (changed(domain=["1", "-1"]), "out of order"),
        (changed(exact_domain=["-1", "pi"]), "disagree"),
        (changed(exact_domain=["-1", "1/0"]), "damaged"),
        (with_neuron(["1", "2"]), "three decimals"),
        (with_neuron(["1", True, "2"]), "three decimals"),
        (with_neuron(["1", float("nan"), "2"]), "three decimals"),
        (with_neuron(["1", "1,5", "2"]), "neuron 1: '1,5' is not a decimal"),
        (with_neuron(["1", "1e999999999", "2"]), "not a decimal"),
        (with_neuron(["1", "9" * 6000, "2"]), "length"),
    ],
)
def test_a_damaged_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "net.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_network(tmp_path / "net.json")


leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123456789.e+-x/pi() ", max_size=8)
junk = st.recursive(leaves, lambda part: st.lists(part, max_size=3) | st.dictionaries(st.text(max_size=1), part))
rows = st.lists(st.lists(leaves, min_size=3, max_size=3) | junk, max_size=2)
pairs = st.lists(leaves, min_size=2, max_size=2) | junk
changes = st.one_of(
    st.fixed_dictionaries({"layers": st.lists(st.fixed_dictionaries({"x": rows, "previous": rows}), max_size=2)}),
    st.dictionaries(st.sampled_from([*SAMPLE, "exact_domain"]), pairs, min_size=1, max_size=1),
)


@settings(max_examples=int(os.environ.get("VERIFY_FUZZ_CASES", 200)))
@given(changes)
def test_any_document_loads_or_is_refused(change):
    try:
        network = network_from(SAMPLE | change, source="net.json")
    except InputError as failure:
        assert "net.json" in str(failure)
    else:
        assert network([0.0, 0.5]).shape == (2,)


def test_eval_prints_digits_and_takes_negative_points(tmp_path, verify_command):
    (tmp_path / "net.json").write_text(with_neuron([1, 1.0, "0"]), encoding="utf-8-sig")
    finished = verify_command("eval", "net.json", "-pi/6", "1", "--digits", 25, "--json")
    assert finished.json == {"values": ["-0.5000000000000000000000000", "0.8414709848078965066525023"]}
    (tmp_path / "net.json").write_text(changed(version=7))
    finished = verify_command("eval", "net.json", "0")
    assert finished.code == 2 and "newer" in finished.err


@pytest.mark.parametrize(
    "network",
    [
        sign_network(30).extended(Layer([Neuron(0, cosine=2), Neuron(7, 1, -3)], [Neuron(2, 0.5, 0.25)])),
        FourierNetwork([Layer(), Layer(), Layer(previous=[Neuron(1, cosine=1)])]),
    ],
)
def test_onnxruntime_gives_the_same_values(tmp_path, network):
    runtime, onnx = pytest.importorskip("onnxruntime"), pytest.importorskip("onnx")
    export(network, tmp_path / "net.onnx")
    onnx.checker.check_model(tmp_path / "net.onnx", full_check=True)
    x = np.concatenate([np.linspace(-1, 1, 101), 2.0 ** -np.arange(40)])[:, None]
    (y,) = runtime.InferenceSession(tmp_path / "net.onnx").run(["y"], {"x": x})
    assert y == pytest.approx(network(x), abs=1e-13)


def test_export_will_not_replace_its_source(tmp_path, verify_command):
    pytest.importorskip("onnx")
    save_network(sign_network(2), tmp_path / "net.json")
    assert verify_command("export", "net.json", "--out", "./net.json").code == 2
    assert verify_command("export", "net.json").code == 0
    assert (tmp_path / "net.onnx").exists() and load_network(tmp_path / "net.json").depth == 2

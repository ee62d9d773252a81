"""An argument of the wrong type is an InputError, whichever public function gets it."""

import pytest

import verify
from verify import InputError, fourier, measure, relu
from verify.typed import typed

X = verify.variable("x")
NETWORK = fourier.sign_network(2)
CALLS = [
    (verify.error, {"target": "sign(x)", "network": NETWORK}, "network digits on p"),
    (verify.export, {"network": NETWORK, "path": "net.onnx"}, "network path"),
    (verify.save_network, {"network": NETWORK, "path": "net.json"}, "network path digits notes"),
    (verify.load_network, {}, "path"),
    (verify.glue, {}, "problem"),
    (verify.strips, {"planes": ["x = 0"], "delta": 0.1}, "planes delta dimension"),
    (verify.study, {"target": "sign(x)", "L": 2}, "L out executor progress"),
    (verify.glued_figure, {}, "glued"),
    (fourier.FourierNetwork, {"layers": NETWORK.layers}, "layers domain"),
    (fourier.values_at, {"network": NETWORK, "points": [0]}, "network points digits"),
    (fourier.network_error, {"network": NETWORK, "target": "x"}, "network"),
    (fourier.hermite_modes, {"left": [0], "right": [1]}, "left right"),
    (fourier.read_samples, {}, "path"),
    (NETWORK.evaluate, {"x": 0}, "arithmetic"),
    (relu.save_network, {"path": "net.json"}, "network"),
    (relu.network_of, {"function": lambda t: t, "dimension": 1}, "function dimension"),
    (relu.square, {"t": X}, "teeth"),
    (measure.magnitude, {}, "target"),
    (verify.as_target("x").derivatives, {"point": 0, "side": 1}, "order"),
]


@pytest.mark.parametrize("wrong", [verify.sin(X), [None], object()], ids=["formula", "list", "object"])
@pytest.mark.parametrize(("function", "given", "names"), CALLS, ids=[call[0].__name__ for call in CALLS])
def test_each_argument(function, given, names, wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in names.split():
        with pytest.raises(InputError):
            function(wrong) if not given else function(**{**given, name: wrong})


def test_a_fault_of_the_function_itself_is_not_blamed_on_its_arguments():
    @typed
    def first(terms: list[int]) -> int:
        return terms[0]

    with pytest.raises(IndexError):
        first([])

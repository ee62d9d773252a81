import json
import subprocess
import sys

import numpy as np
import pytest

from verify import load_network

X = np.linspace(0, 4, 400)
Y = np.where(X < 1.5, X, np.cos(X))


def verify_train(*arguments):
    return subprocess.run([sys.executable, "-m", "verify", "train", *arguments], capture_output=True, encoding="utf-8")


@pytest.fixture
def data(tmp_path):
    np.savetxt(tmp_path / "data.csv", np.column_stack([X, Y]), delimiter=",")
    return tmp_path / "data.csv"


@pytest.mark.parametrize("options", [(), ("--method", "sampling", "-W", "3", "-L", "4")])
def test_the_summary_describes_the_saved_network(data, options):
    summary = json.loads(verify_train(data, "--out", data.with_name("net.json"), "--json", *options).stdout)
    network = load_network(data.with_name("net.json"))
    assert (summary["depth"], summary["neurons"]) == (network.depth, network.neurons)
    assert summary["train_mse"] == pytest.approx(np.mean((network(X) - Y) ** 2), rel=1e-4, abs=1e-24)
    assert [jump["lower"] < 1.5 < jump["upper"] for jump in summary["jumps"]] == ([] if options else [True])


def test_the_interval_and_the_held_out_error_are_printed(data):
    printed = verify_train(data).stdout
    assert f"in [{X[149]}, {X[150]}]" in printed and "held-out MSE" in printed


def test_the_samples_are_not_overwritten(data):
    before = data.read_bytes()
    finished = verify_train(data, "--out", data)
    assert (finished.returncode, data.read_bytes()) == (2, before) and "overwrite" in finished.stderr

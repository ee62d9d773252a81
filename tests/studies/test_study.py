import csv
import itertools
import json
import math
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.studies import cells, cluster
from verify.studies.cells import grid
from verify.studies.store import UnusableCell
from verify.studies.sweeps import sweep

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
SMALL = {"m": [1, 2], "W": [10, 20], "L": 30}


def saved(folder, formula=JUMP, *, on=None, **options):
    return sweep(verify.as_target(formula, on), grid(**SMALL), folder=folder, **{"jobs": 1, **options})


def cell_files(folder):
    return sorted(path for path in folder.glob("cells/*/*.json") if path.name != "study.json")


@pytest.fixture(scope="module")
def small():
    return verify.study(JUMP, **SMALL, jobs=1)


def test_figure_7_has_a_floor_at_depth_20_and_its_slopes_at_depth_120():
    result = verify.study(JUMP, m="1..4", W=[10 * 2**j for j in range(7)], L=[20, 120], jobs=1)
    assert Fraction("0.00125614025196126468060169935246") in result.error(m=4, W=160, L=20)
    assert all(row.error.has_digits(15) for row in result.rows)
    assert [(rate.axis, rate.fixed.L) for rate in result.rates] == [("W", 20)] * 4 + [("W", 120)] * 4
    assert all(4e-4 < float(rate.floor) < 1.3e-3 for rate in result.rates[:4])
    for rate in result.rates[4:]:
        assert rate.floor is None
        assert rate.predicted == -rate.fixed.m - 1.5 == pytest.approx(rate.fitted, abs=0.05)


def test_predicted_rates_hold_in_other_norms():
    widths = verify.study("exp(x)", m=2, W=[40, 80, 160], p=[0.5, 3, "inf"], digits=3, jobs=1)
    depths = verify.study("sign(x)", L="10..12", p=[0.5, 3, "inf"], digits=6, jobs=1)
    rates = widths.rates + depths.rates
    assert [float(rate.predicted) for rate in rates] == pytest.approx([-4, -10 / 3, -3, -2, -1 / 3, 0])
    assert all(rate.fitted == pytest.approx(float(rate.predicted), abs=0.2) for rate in rates)


def test_a_rate_is_fitted_before_the_floor_that_the_other_term_sets():
    (rate,) = verify.study(JUMP, m=2, W=40, L=range(10, 70, 5), digits=4, jobs=1).rates
    assert rate.fitted == pytest.approx(-0.5, abs=0.02) and rate.span[1] <= 35
    assert float(rate.floor) == pytest.approx(2.04234e-6, rel=1e-4)


def test_a_target_that_the_width_does_not_yet_resolve_is_not_blamed_on_the_depth():
    (rate,) = verify.study("sign(x) + sin(30*pi*x)*x^2*(1 - x^2)^2", m=1, W=[4, 8, 16], L=40, jobs=1).rates
    assert abs(rate.fitted) < 0.01 and rate.floor is None


def test_errors_beyond_the_range_of_doubles_are_fitted_and_drawn():
    result = verify.study("sign(x)", L=[1500, 2000], p=1, digits=4, jobs=1)
    assert result.rates[0].fitted == pytest.approx(-1)
    assert result.figures()["L"].panels[0].curves[0].y[1] == pytest.approx(math.log10(1.645) - 2000 * math.log10(2))


def test_an_error_of_zero_is_a_bound_and_has_no_rate(tmp_path):
    result = verify.study("cos(pi*x/4)", m=1, W=[2, 4, 6], jobs=1, out=tmp_path)
    assert result.rates == () and all(0 in row.error for row in result.rows)
    assert result.tables()[0].rows[0][-1].startswith("< ")


def test_an_interrupted_study_resumes_and_equals_one_that_ran_through(tmp_path, small):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        saved(tmp_path, progress=interrupt)
    steps = []
    resumed = saved(tmp_path, progress=lambda *step: steps.append(step))
    assert (resumed, resumed.reused, steps) == (small, 3, [(3, 4), (4, 4)])


@pytest.mark.parametrize("other", [{"formula": "1 - abs(x)"}, {"on": "[-2, 2]"}, {"digits": 20}])
def test_cells_of_another_study_are_neither_used_nor_lost(tmp_path, other):
    saved(tmp_path)
    assert saved(tmp_path, **other).reused == 0
    assert saved(tmp_path).reused == 4


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: text.replace('"upper": "0.0', '"upper": "0.00'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
    ],
)
def test_an_unusable_cell_is_named_and_measured_again(tmp_path, small, damage, message):
    saved(tmp_path)
    path = cell_files(tmp_path)[0]
    path.write_text(damage(path.read_text()))
    with pytest.warns(UnusableCell, match=message):
        again = saved(tmp_path)
    assert (again, again.reused) == (small, 3)


def test_a_cell_copied_over_another_is_not_believed(tmp_path, small):
    saved(tmp_path)
    shutil.copy(*cell_files(tmp_path)[:2])
    with pytest.warns(UnusableCell):
        assert saved(tmp_path) == small


def test_a_cell_out_of_reach_spoils_no_other_and_is_tried_again(tmp_path, monkeypatch, small):
    def construct(target, *, m, W, L):
        if next(calls) == 2:  # the first two only check the class
            raise verify.NotReached("too hard")
        return verify.fourier.construct(target, m=m, W=W, L=L)

    calls = itertools.count()
    monkeypatch.setattr(cells, "construct", construct)
    first = saved(tmp_path)
    assert [row.reason for row in first.unreached] == ["too hard"]
    assert first.to_json()["rows"][-1]["error"] is None and first.figures()
    assert saved(tmp_path) == small


def test_threads_and_processes_give_the_same_digits(small):
    with ThreadPoolExecutor(4) as threads:
        assert verify.study(JUMP, **SMALL, executor=threads) == small
    assert verify.study(JUMP, **SMALL, jobs=2) == small


def test_the_command_runs_on_a_dask_cluster(verify_command, tmp_path, small):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as local:
        arguments = "-m", "1,2", "-W", "10,20", "-L", 30, "--scheduler", local.scheduler_address
        finished = verify_command("study", JUMP, *arguments, "--out", "out", "--json")
        assert local.scheduler.n_tasks >= 4
    assert (finished.code, finished.json) == (0, small.to_json())


def test_a_scheduler_that_does_not_answer_gets_a_message(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(verify.InputError, match="cannot reach"), cluster.dask_executor(address):
            pass


@pytest.mark.parametrize("stop", ["kill", "interrupt"])
def test_a_stopped_command_keeps_its_finished_cells(tmp_path, stop):
    if stop == "interrupt" and sys.platform == "win32":
        pytest.skip("Ctrl-C cannot be sent to one process")
    arguments = ["study", JUMP, "-m", "1", "-W", "2..3000", "-L", "30", "--jobs", "2", "--out", tmp_path]
    with subprocess.Popen([sys.executable, "-m", "verify", *arguments], stderr=subprocess.PIPE, text=True) as process:
        while len(cell_files(tmp_path)) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.kill() if stop == "kill" else process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=120)[1]
    if stop == "interrupt":
        assert process.returncode == 130 and "resumes" in message and "Traceback" not in message
    finished = [json.loads(path.read_text())["row"]["W"] for path in cell_files(tmp_path)]
    resumed = sweep(verify.as_target(JUMP), grid(m=1, W=[2, *finished], L=30), folder=tmp_path, jobs=1)
    assert resumed.reused == len(finished) >= 2


def test_the_folder_holds_the_last_study_alone(tmp_path):
    verify.study("sign(x)", L="2..4", jobs=1, out=tmp_path)
    result = verify.study("-x^3", m=1, W=[4, 8], p=["1/3", 1.5], digits=5, jobs=1, out=tmp_path)
    names = {"cells", "results.csv", "results.json", "error-by-W.svg", "error-by-W.png"}
    assert {path.name for path in tmp_path.iterdir()} == names
    assert json.loads((tmp_path / "results.json").read_text()) == result.to_json()
    lines = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [(line["p"], line["L"], line["target"]) for line in lines[1:3]] == [
        ("'1/3", "", "'-x^3"),
        ("1.5", "", "'-x^3"),
    ]
    for line, row in zip(lines, result.rows, strict=True):
        assert Fraction(line["lower"]) <= row.error.midpoint <= Fraction(line["upper"])


@pytest.mark.parametrize("typed", ["2,3,4", " 4, 3 ,2, ", "2..4", "2 .. 3;4", "[2, 3, 4]", "2 3 4 4", np.arange(2, 5)])
def test_lists_are_read_as_people_type_them(typed):
    assert [cell.L for cell in grid(L=typed)] == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"L": ""}, "empty"),
        ({"L": "9..3"}, r"write 3\.\.9"),
        ({"L": "1.5"}, "not a value for L"),
        ({"L": [1.5]}, "whole number"),
        ({"L": "-3"}, "at least 1"),
        ({"L": "1,000"}, "write 1000"),
        ({"L": itertools.count(1)}, "limit"),
        ({"m": "1..30", "W": "1..1000", "L": "1..1000"}, "number of cells"),
        ({"L": 3, "p": "0"}, "positive"),
        ({"W": 3}, "Theorem 2"),
        ({"L": 3, "digits": 0}, "digits"),
        ({"L": 3, "jobs": 0}, "worker"),
        ({"L": 3, "jobs": 1, "executor": object()}, "not both"),
        ({"m": 1, "W": 4}, "x = 0"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.study("sign(x)", out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@settings(max_examples=300)
@given(st.text("0123456789,.;-/ []einf", max_size=14) | st.text(max_size=6), st.sampled_from("mWLp"))
def test_any_text_gives_a_grid_or_a_message(text, name):
    try:
        found = grid(**{name: text})
    except verify.InputError as refusal:
        assert str(refusal)
    else:
        assert found and list(found) == sorted(set(found), key=lambda cell: getattr(cell, name))

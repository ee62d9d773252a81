import csv
import json
import pickle
import re
from pathlib import Path

import pytest

import verify

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
CLASSICAL = ["series", "filter", "gegenbauer", "pade", "chebyshev"]


@pytest.fixture(scope="module")
def jump():
    return verify.compare(JUMP, tol=[1e-3, 1e-6])


def test_every_method_gets_the_budget_of_every_network(jump):
    assert [contestant.key for contestant in jump.contestants] == ["network", "construction", *CLASSICAL]
    assert all(jump.of("network").keys() <= jump.of(key).keys() for key, *_ in jump.contestants)
    assert all(entry.parameters <= entry.budget for entry in jump.entries)
    assert pickle.loads(pickle.dumps(jump)) == jump


def test_only_certified_errors_are_given_as_enclosures(jump):
    assert {row["method"] for row in jump.to_json()["rows"] if row["error"] is None} == {"pade"}
    assert {row["method"] for row in csv.DictReader(jump.to_csv().splitlines()) if not row["upper"]} == {"pade"}


def test_the_summary_says_where_a_classical_method_wins(jump):
    better, worse = jump.summary().split("Less accurate")
    assert "piecewise Chebyshev" in better and "Fourier series" in worse


def test_the_papers_network_is_the_one_that_it_names(jump):
    entry = jump.of("construction")[jump.best_network.budget]
    m, W, L = (int(part.split("=")[1]) for part in entry.detail.split(","))
    assert entry.parameters == L + 1 + (W + 1) + 4 * (m + 1)
    assert verify.error(JUMP, m=m, W=W, L=L, digits=25).midpoint in entry.error
    for other in ((m, W + 6, L - 6), (m, max(W - 6, 1), L + 6)):
        assert verify.error(JUMP, **dict(zip("mWL", other, strict=True))).lower > entry.error.upper


def test_errors_are_in_the_targets_own_units():
    unit = verify.compare("sign(x - 1/2)", tol=1e-2).of("series")[5]
    scaled = verify.compare("1000*sign(x - 75)", tol=100, on="[0, 100]")
    assert float(scaled.of("series")[5].error) == pytest.approx(1000 * 50**0.5 * float(unit.error))
    assert not scaled.of("construction")


def test_the_command_writes_the_table_and_the_plot(verify_command, tmp_path):
    finished = verify_command("compare", "-exp(x)", "--tol", "1e-3, 1e-5", "--json")
    assert finished.code == 0
    assert finished.json == json.loads((tmp_path / "comparison/comparison.json").read_text())
    assert {path.suffix for path in (tmp_path / "comparison").iterdir()} == {".csv", ".json", ".svg", ".png"}


@pytest.mark.parametrize("tol", [0, "tiny", [], "1e-3,-1", [0.1] * 51])
def test_bad_tolerances_are_refused(tol):
    with pytest.raises(verify.InputError, match="tolerance"):
        verify.compare(JUMP, tol=tol)


MANUAL = Path(__file__).parents[2] / "docs/comparison.md"
HEADER, _, *DOCUMENTED = (
    [cell.strip() for cell in line.split("|")[1:-1]]
    for line in re.findall(r"^\|.*", MANUAL.read_text(encoding="utf-8").split("## Who wins")[1], re.MULTILINE)
)


@pytest.mark.parametrize("row", DOCUMENTED, ids=lambda row: row[0])
def test_the_manuals_table_is_current(row):
    target, on = re.fullmatch(r"`(.*)`(?: on (.*))?", row[0]).groups()
    result = verify.compare(target, on=on, tol=1e-10)
    budget = result.best_network.budget
    assert budget == pytest.approx(int(row[1]), rel=0.1)
    slack = 2 if budget == int(row[1]) else 100  # a few more parameters are worth digits
    for method, cell in zip(HEADER[2:], row[2:], strict=True):
        entry = result.of(method.strip("`")).get(budget)
        assert bool(entry) == bool(cell)
        if entry:
            assert 1 / slack < entry.error.upper / float(cell.lstrip("<~")) < slack, method

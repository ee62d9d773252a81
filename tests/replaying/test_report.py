"""A report replays to the verdicts of its run, and no longer does once it is edited."""

import json
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

import verify
from verify import InputError, Verdict
from verify.certificates.writing import sealed
from verify.replaying.linking import linked, settled
from verify.replaying.measurements import unconfirmed

PAPER = """
from verify import *

paper = Paper("Notes")
k, t = symbols("k t")

@paper.claim("a/step")
@forall(y=closed(0, 1))
def step(y):
    return between(0, y**2 / 2, y / 2)

@paper.claim("a/decay", uses=[step])
@forall(n=integers(0), y=closed(0, 1))
def decay(n, y):
    orbit = iterate(lambda u: u**2 / 2, y, n)
    return by_induction(n, between(0, orbit, 2**-n), step.at(y=orbit))

@paper.claim("a/listed")
@for_each(m=[1, 2, 3])
@forall(x=closed(0, 1), c=indexed(closed(0, 1)))
def listed(m, x, c):
    return x**m * c[m] <= x

@paper.claim("b/cites-instance", uses=[listed])
@forall(x=closed(0, 1))
def cites_instance(x):
    return because(x**2 <= x, listed.at(m=2, x=x, c_2=1))

@paper.claim("b/capped", uses=[listed])
def capped():
    return pi > 3

@paper.claim("b/measured")
def measured():
    return enclosed("N", lp_norm("sin(x)", p=3)) < 1

@paper.claim("b/supplied")
def supplied():
    return enclosed("c", Enclosure(1, 2)) < 3

@paper.claim("b/named")
@forall(x=closed(0, 1))
def hidden(x):
    return named("f", x + 5, x) >= 2

@paper.claim("c/empirical")
@empirical("a table")
def table():
    return pi > 3

@paper.erratum("c/printed", corrected=step)
@forall(y=closed(0, 3))
def printed(y):
    return y**2 / 2 <= y / 2

@paper.erratum("c/peak", corrected=step)
@forall(y=closed(0, 1))
def peak(y):
    return integral(exp(-(10**6) * (t - Rational(1, 3)) ** 2), t, 0, 1) <= y + Rational(177, 10**5)
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "notes.py").write_text(PAPER)
    assert verify.run(folder / "notes.py", out=folder / "out", jobs=1).exit_code == 0
    (folder / "notes.py").unlink()
    return folder / "out"


@pytest.fixture
def report(original, tmp_path):
    return shutil.copytree(original, tmp_path / "out")


def records(report):
    return {row["id"]: row for row in json.loads((report / "results.json").read_text())["claims"]}


def edit(report, id, change):
    path = report / records(report)[id]["certificate"]
    certificate = json.loads(path.read_text())
    change(certificate)
    path.write_text(json.dumps(sealed(certificate)))


def verdicts(report, rows=None):
    """As `replay` finds them, in this process."""
    rows = rows or records(report)
    links = linked(report, rows, [id for id, row in rows.items() if row["certificate"]])
    final = settled(links, {id: unconfirmed(link.measurements) for id, link in links.items()})
    return {id: link.verdict.value for id, link in final.items()}


def changed(report, rows=None):
    return {id: verdict for id, verdict in verdicts(report, rows).items() if verdict != records(report)[id]["verdict"]}


def test_the_command_gives_each_rigorous_claim_its_verdict(report, verify_command):
    finished, rows = verify_command("replay", report, "--json"), records(report)
    assert finished.code == 0 and finished.json["skipped"] == ["c/empirical"] and not rows["c/empirical"]["certificate"]
    assert {row["id"]: row["verdict"] for row in finished.json["claims"]} == {
        **dict.fromkeys(["a/step", "a/decay", "b/named"], "proved"),
        **dict.fromkeys(["a/listed", "b/cites-instance", "b/capped", "b/measured", "b/supplied"], "certified"),
        **dict.fromkeys(["c/printed", "c/peak"], "refuted"),
    }
    assert all(row["axioms"] == rows[row["id"]]["axioms"] for row in finished.json["claims"])
    assert "induction" in rows["a/decay"]["axioms"]
    assert [row["id"] for row in finished.json["claims"] if row["supplied"]] == ["b/supplied"]
    (shown,) = (row for row in finished.json["claims"] if row["id"] == "b/named")
    assert (shown["statement"], shown["domains"], shown["where"]) == (["f(x) >= 2"], ["x in [0, 1]"], ["f(x) = x + 5"])


def test_replaying_imports_neither_the_claims_nor_the_search(report):
    script = (
        "import sys, pathlib; from verify.replaying import linking, report; folder = pathlib.Path(sys.argv[1]);"
        "rows = report._records(folder); ids = [id for id in rows if rows[id]['certificate']];"
        "linking.linked(folder, rows, ids); report._measured(folder, ids); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script, report], capture_output=True, text=True, check=True).stdout
    banned = ("verify.prover", "verify.claims", "proofs_check", "sympy", "hypothesis")
    assert [name for name in loaded.split() if name.startswith(banned)] == []


def test_one_certificate_finds_its_premises_in_the_report(report, tmp_path):
    path = report / records(report)["b/cites-instance"]["certificate"]
    assert verify.replay(path).verdict is Verdict.CERTIFIED
    assert "a/listed" in verify.replay(shutil.copy(path, tmp_path)).reason
    assert verify.replay(json.loads(path.read_text())).verdict is Verdict.ERROR


def test_a_missing_premise_is_an_error(report):
    (report / records(report)["a/step"]["certificate"]).unlink()
    assert changed(report) == {"a/step": "error", "a/decay": "error"}


def test_a_premise_that_is_not_used_is_missing(report):
    edit(report, "a/decay", lambda certificate: certificate["claim"].update(uses=[]))
    rows = records(report)
    assert changed(report) == {}
    rows["a/decay"]["uses"] = []
    assert changed(report, rows) == {"a/decay": "error"}


def test_a_weakened_premise_no_longer_serves(report):
    def narrow(certificate):
        certificate["domains"]["y"][1] = "[)"

    edit(report, "a/step", narrow)
    assert changed(report)["a/decay"] == "error"


def test_circular_premises_are_an_error(report):
    edit(report, "a/step", lambda certificate: certificate["claim"].update(uses=["a/decay"]))
    assert changed(report) == {"a/step": "error", "a/decay": "error"}


def test_a_use_that_is_only_tested_caps_the_verdict(report):
    edit(report, "b/capped", lambda certificate: certificate["claim"].update(uses=["c/empirical"]))
    assert changed(report) == {"b/capped": "tested"}


def test_a_measurement_is_made_again(report):
    def shift(certificate):
        (measurement,) = certificate["measurements"]
        measurement["enclosure"] = [str(Fraction(end) - Fraction(1, 10**9)) for end in measurement["enclosure"]]

    edit(report, "b/measured", shift)
    assert changed(report) == {"b/measured": "error"}
    assert verify.replay(report).claims["b/measured"].reason.startswith("measuring lp_norm(")


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("b/named", '"[]"', '"[)"'),
        ("b/named", '"real"', '"integer"'),
        ("b/named", '["number", "5"]', '["number", "6"]'),
        ("a/listed", '"m = 1"', '"m = 0"'),
        ("b/supplied", '["1", "2"]', '["1", "1"]'),
        ("b/measured", r'"method": ".*", "enclosure"', '"method": null, "enclosure"'),
    ],
)
def test_an_edit_that_the_statement_does_not_show_is_an_error(report, id, old, new):
    def replace(certificate):
        pattern = old if ".*" in old else re.escape(old)
        certificate.update(json.loads(re.sub(pattern, new, json.dumps(certificate))))

    edit(report, id, replace)
    assert "results.json was written for" in linked(report, records(report), [id])[id].reason


def test_a_certificate_of_another_claim_is_an_error(report):
    rows = records(report)
    shutil.copy(report / rows["b/capped"]["certificate"], report / rows["b/supplied"]["certificate"])
    assert changed(report) == {"b/supplied": "error"}


@pytest.mark.parametrize("change", [{"statement": ["pi > 4"]}, {"verdict": "proved"}, {"certificate": None}])
def test_results_that_say_more_than_the_certificate_are_an_error(report, change):
    results = json.loads((report / "results.json").read_text())
    next(row for row in results["claims"] if row["id"] == "b/capped").update(change)
    (report / "results.json").write_text(json.dumps(results))
    replayed = verify.replay(report)
    assert replayed.claims["b/capped"].verdict is Verdict.ERROR and replayed.exit_code == 1


def test_a_folder_without_certificates_is_refused(report, tmp_path):
    with pytest.raises(InputError, match=r"no results\.json"):
        verify.replay(tmp_path)
    results = json.loads((report / "results.json").read_text())
    for row in results["claims"]:
        del row["certificate"]
    (report / "results.json").write_text(json.dumps(results))
    with pytest.raises(InputError, match="without certificates"):
        verify.replay(report)


def test_a_claim_that_states_something_else_when_cited_is_an_error(tmp_path):
    (tmp_path / "shifty.py").write_text(
        "import inspect\nfrom verify import *\npaper = Paper('Shifty')\n"
        "@paper.claim('a/b')\n@forall(x=closed(0, 1))\n"
        "def first(x):\n    return x <= (0 if any(f.function == 'at' for f in inspect.stack()) else 1)\n"
        "@paper.claim('a/c', uses=[first])\n@forall(x=closed(0, 1))\n"
        "def second(x):\n    return because(x <= 2, first.at(x=x))\n"
    )
    results = verify.run(tmp_path / "shifty.py", jobs=1)
    assert results["a/b"].verdict is Verdict.PROVED and results["a/c"].verdict is Verdict.ERROR

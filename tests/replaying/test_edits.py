"""No edit of a certificate makes a false statement replay, or hides what was checked."""

import json
import re

import pytest

from tests.replaying.editing import verdicts
from verify import Enclosure, Verdict, because, closed, enclosed, iterate, named, pi, sqrt, symbols
from verify.certificates.claims import Heading
from verify.certificates.writing import sealed
from verify.cli.outcomes import _subject
from verify.cli.output import print_fields
from verify.formula import Interval
from verify.prover import decide_or_deduce
from verify.replaying.linking import replayed_claim
from verify.replaying.single import replayed

(x,) = symbols("x")
UNIT = {"x": closed(0, 1)}


def test_what_replays_after_an_edit_is_true():
    counts = verdicts(range(1000))
    assert counts[Verdict.PROVED] > 100 and counts[Verdict.REFUTED] > 20 and counts[Verdict.ERROR] > 400


@pytest.mark.parametrize("shown", [0, 1])
def test_a_refutation_cannot_show_one_of_its_conjuncts(shown):
    certificate = decide_or_deduce((x <= 1) & (x <= 0), UNIT, 5).certificate
    assert replayed_claim(None, sealed(certificate, claim=Heading("a/b", []).to_json())).verdict is Verdict.REFUTED
    heading = Heading("a/b", [], ["m = 1", "m = 0"], shown)
    assert "one instance" in replayed_claim(None, sealed(certificate, claim=heading.to_json())).reason


@pytest.mark.parametrize("name", ["#9", "#2 #1", r"f_{#3}"])
def test_a_display_name_that_cannot_be_printed_is_an_error(name):
    certificate = because(named("f", x, x) <= 1, named("f", x, x) <= 2).decide(UNIT).certificate
    damaged = json.loads(json.dumps(certificate).replace('"f"', json.dumps(name)))
    assert "cannot be shown" in replayed_claim(None, sealed(damaged, claim=Heading("a/b", []).to_json())).reason
    assert replayed(sealed(damaged)).verdict in (Verdict.PROVED, Verdict.ERROR)


@pytest.mark.parametrize(
    ("name", "printed"), [(r"\pi", '"pi"'), ("x", '"x"'), ("0", '"0"'), ('a" or "b', r'"a\" or \"b"')]
)
def test_a_measured_constant_cannot_pass_for_something_else(name, printed):
    subject = _subject(decide_or_deduce(enclosed(name, Enclosure(4, 5)) > pi + x / 2, UNIT, 5))
    assert subject["statement"] == f"{printed} > pi + x/2"
    assert subject["measurements"] == [f"{printed} is in [4, 5], as supplied"]


def test_every_measured_constant_is_listed_under_a_name_of_its_own():
    small, large, end = (enclosed("c", Enclosure(k, k + 1)) for k in (0, 2, 4))
    subject = _subject(decide_or_deduce(small < large, {"x": Interval(end, None)}, 5))
    assert (subject["statement"], subject["domains"]) == ('"c" < "c"_2', {"x": '["c"_3, oo)'})
    assert [re.findall(r"\[(\d)", line) for line in subject["measurements"]] == [["0"], ["2"], ["4"]]


@pytest.mark.parametrize("character", ["\x1b", "\r", "\b", "\u202e", "\ud800"], ids=ascii)
def test_a_control_character_is_spelt_out(character, capsys):
    print_fields([("reason", f"a{character}b")])
    assert capsys.readouterr().out == f"reason  a{ascii(character)[1:-1]}b\n"


def test_a_formula_that_doubles_with_each_step_is_not_written_out():
    doubled = x
    for _ in range(60):
        doubled = doubled + doubled
    outcome = decide_or_deduce(sqrt(iterate(lambda u: u + u, -1, 60)) >= 0, {}, 5)
    assert outcome.verdict is Verdict.REFUTED and len(outcome.reason) < 200
    assert str(doubled) == _subject(decide_or_deduce(doubled >= 0, UNIT, 5))["statement"] == "(too long to print)"


@pytest.mark.parametrize("depth", [800, 100_000])
def test_a_file_that_is_nested_deeply_gets_an_answer(depth, tmp_path, verify_command):
    deep = "[" * depth + "]" * depth
    claim = f'{{"id": "a/b", "verdict": "proved", "uses": [], "certificate": {deep}}}'
    (tmp_path / "proof.json").write_text(f'{{"format": "verify-proof", "version": 2, "steps": {deep}}}')
    (tmp_path / "results.json").write_text(f'{{"format": "verify-results", "version": 1, "claims": [{claim}]}}')
    for path in ("proof.json", "."):
        finished = verify_command("replay", path)
        assert finished.code in (1, 2) and re.search("damaged|rejected", finished.out + finished.err)

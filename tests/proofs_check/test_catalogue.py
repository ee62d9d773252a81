"""The whole catalogue: complete, as expected, sensitive to the library, and the same as the committed report."""

import re
import shutil
from pathlib import Path

import pytest

import verify
from verify import Verdict
from verify.report.graph import Link, dependency_graph
from verify.report.outline import Outline

ROOT = Path(__file__).parents[2]
PROVED = [
    *(f"fourier/{result}/" for result in ("lemma-1", "lemma-2", "lemma-3", "theorem-1")),
    *(f"relu/{result}/" for result in ("example-1", "example-2", "example-3", "gates", "uniform-error", "exercises")),
]
ERRATA = """
fourier/figure-7/depth-negligible fourier/figure-9/mse-limit
fourier/proposition-1/parseval fourier/proposition-1/term-count
"""
NOT_ERRATA = {
    "fourier/architecture/no-inversion": "wording",
    "fourier/theorem-3/coefficient-bound": "wording",
    "fourier/figure-11/fixed-width-rate": "wording",
    "fourier/figure-6/overshoot-fades": "gap",
    "relu/definition/regional-approximants": "gap",
}
SHARPER = """
fourier/theorem-1/sharp-constant fourier/lemma-3/cubic-rate fourier/proposition-1/sharp-rate
fourier/figure-7/observed-rate fourier/theorem-3/real-neurons relu/theorem/no-cell-factor relu/theorem/exact-gates
relu/theorem/sharp-strip
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report")


@pytest.fixture(scope="module")
def results(folder):
    return verify.run(out=folder, timeout=600)


def test_every_claim_comes_out_as_expected(results):
    assert [(result.claim.id, result.reason) for result in results.claims if result.exit_code] == []
    assert results.exit_code == 0


def test_no_claim_falls_back_on_samples(results):
    assert [result.claim.id for result in results.claims if result.reason.startswith("not proved")] == []


def test_every_claim_that_holds_caught_a_planted_error(results):
    assert [result.claim.id for result in results.claims if result.verdict.holds and not result.caught] == []


@pytest.mark.parametrize("prefix", PROVED)
def test_results_that_are_proved_in_every_part(results, prefix):
    parts = [it for it in results.claims if it.claim.id.startswith(prefix) and it.claim.kind != "erratum"]
    assert {part.verdict for part in parts} == {Verdict.PROVED}


def test_errata_have_witnesses_and_corrections(results):
    for id in ERRATA.split():
        erratum = results[id]
        assert erratum.verdict is Verdict.REFUTED and erratum.evidence.witness.values
        assert results[erratum.claim.corrected.id].verdict in (Verdict.PROVED, Verdict.CERTIFIED)


def test_nothing_else_is_called_false_as_printed(results):
    assert {result.claim.id for result in Outline(results).of_kind("erratum")} == set(ERRATA.split())
    assert {id: results[id].claim.kind for id in NOT_ERRATA} == NOT_ERRATA


def test_only_results_that_are_stated_whole_show_as_proved(results):
    sections = [section for chapter in Outline(results).chapters for section in chapter.sections]
    proved = {section.id for section in sections if section.label == "proved"}
    assert proved == {f"fourier/{result}" for result in ("lemma-1", "lemma-2", "lemma-3", "theorem-1")}


@pytest.mark.parametrize("id", ["fourier/corollary-1/spectral-bound", "fourier/corollary-2/tolerance"])
def test_the_corollaries_inherit_the_verdict_of_theorem_3(results, id):
    assert results[id].evidence.verdict is Verdict.PROVED
    assert results[id].verdict is results["fourier/theorem-3/bound"].verdict is Verdict.CERTIFIED


def test_a_proved_claim_invokes_all_that_it_uses(results):
    proved = [result for result in results.claims if result.verdict is Verdict.PROVED]
    assert [it.claim.id for it in proved if {used.id for used in it.claim.uses} != set(it.evidence.invoked)] == []


def test_the_graph_draws_as_deductions_only_what_an_argument_invokes(results):
    cited = {(results[id].claim.result, it.claim.result) for it in results.claims for id in it.evidence.invoked}
    graphs = filter(None, map(dependency_graph, Outline(results).chapters))
    links = {(a.section.result, b.section.result): link for graph in graphs for a, b, link in graph.arrows}
    assert {edge for edge, link in links.items() if link is Link.DEDUCED} == cited & links.keys()
    assert (links["lemma-3", "theorem-1"], links["theorem-3", "corollary-1"]) == (Link.DEDUCED, Link.CAPPED)


def test_the_readme_has_the_computed_findings(results):
    outline = Outline(results)
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").replace("**", "").split())
    assert outline.headline in readme
    assert outline.standfirst.partition(". ")[0] in readme


def test_sharper_statements_hold(results):
    assert {results[id].verdict for id in SHARPER.split()} <= {Verdict.PROVED, Verdict.CERTIFIED}


def test_no_numbered_statement_is_left_out(results):
    coverage = [row for chapter in Outline(results).chapters for row in chapter.coverage]
    assert len(coverage) > 60
    assert [name for name, claims in coverage if not claims] == []


def test_all_mathematics_in_the_page_is_typeset(results, folder):
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert page.count("<math") > len(results.claims)
    assert re.findall(r"<(?:mi|mo|code)>[^<]*\\[a-zA-Z]+[^<]*<", page) == []


def test_the_committed_report_is_current(results):
    committed = (ROOT / "reports/report.md").read_text(encoding="utf-8")
    verdicts = dict(re.findall(r"^#### .*`(\S+)`: (\w+)", committed, re.MULTILINE))
    assert verdicts == {result.claim.id: str(result.verdict) for result in results.claims}, "run `make report`"


@pytest.mark.parametrize(
    ("file", "right", "wrong", "result"),
    [
        ("constructions/sign.py", "sine=1 / pi", "sine=0.3183", "lemma-1"),
        ("constructions/sign.py", "Neuron(pi / 2,", "Neuron(pi / 2.001,", "theorem-1"),
        ("jumps/hermite.py", "4**s", "3**s", "proposition-3"),
        ("jumps/chain_rule.py", "(0, 1, 0, -1)", "(0, 1, 0, 1)", "lemma-4"),
    ],
)
def test_a_changed_constant_in_the_library_is_noticed(file, right, wrong, result, verify_command, tmp_path):
    source = shutil.copytree(ROOT / "verify", tmp_path / "verify") / "fourier" / file
    text = source.read_text(encoding="utf-8")
    assert right in text
    source.write_text(text.replace(right, wrong), encoding="utf-8")
    finished = verify_command("run", f"fourier/{result}", "--json", "--timeout", "10")
    assert finished.code == 1
    assert any(claim["verdict"] == "refuted" and not claim["erratum"] for claim in finished.json["claims"])


def test_the_outside_example_is_proved():
    assert verify.run(ROOT / "examples/heron.py").counts == {Verdict.PROVED: 5, Verdict.CERTIFIED: 1}


def test_the_report_replays_to_the_same_verdicts(results, folder):
    replayed = verify.replay(folder)
    rigorous = {result.claim.id: result.verdict for result in results.claims if result.verdict is not Verdict.TESTED}
    assert {id: claim.verdict for id, claim in replayed.claims.items()} == rigorous
    assert replayed.exit_code == 0
    assert [id for id, claim in replayed.claims.items() if claim.supplied] == []

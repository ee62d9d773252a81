"""The headline, each result's verdict and the graph say no more than the claims' verdicts do."""

import re

import pytest

from verify import Paper, Verdict, pi
from verify.claims.results import ClaimResult, Evidence, Results
from verify.report.graph import Link, dependency_graph
from verify.report.outline import Outline
from verify.report.pages import pages

PROVED, CERTIFIED, TESTED, UNDECIDED, REFUTED, _ = Verdict
CLEAN = "No main result is refuted. "


class Run:
    """A paper whose claims have the given verdicts."""

    def __init__(self, *main, **options):
        self.paper, self.found = Paper("A paper", main=main, **options), {}

    def add(self, id, verdict=PROVED, *, kind="claim", invokes=(), caps=(), **options):
        claim = getattr(self.paper, kind)(id, uses=[*invokes, *caps], **options)(lambda: pi > 3)
        evidence = Evidence(verdict, invoked=tuple(used.id for used in invokes))
        for used in claim.uses:
            verdict = verdict.capped_by(self.found[used].verdict)
        self.found[claim] = ClaimResult(claim, verdict, "", evidence, (), 0)
        return claim

    @property
    def outline(self):
        return Outline(Results(tuple(self.found.values()), (), False, 0))

    @property
    def arrows(self):
        graph = dependency_graph(self.outline.chapters[0])
        return graph and {(start.section.result, end.section.result): link for start, end, link in graph.arrows}


@pytest.mark.parametrize(
    ("claims", "label", "standing"),
    [
        ({"t/statement": PROVED}, "proved", "Proved as stated"),
        ({"t": PROVED}, "proved", "Proved as stated"),
        ({"t/statement": PROVED, "t/examples": CERTIFIED}, "proved", "Proved as stated"),
        ({"t/one": PROVED, "t/two": PROVED}, "steps proved", "Only steps proved"),
        ({"t/one": PROVED, "t/bound": CERTIFIED}, "certified", "Certified on listed instances only"),
        ({"t/one": PROVED, "t/statement": CERTIFIED}, "certified", "Certified on listed instances only"),
        ({"t/one": CERTIFIED, "t/bound": TESTED}, "tested", "Only tested on samples"),
    ],
)
def test_a_main_result_is_described_by_how_far_it_was_checked(claims, label, standing):
    run = Run("t")
    for id, verdict in claims.items():
        run.add(id, verdict, proof=False)
    assert run.outline.chapters[0].sections[0].label == label
    assert run.outline.headline == f"{CLEAN}{standing}: T."
    for page in pages(run.outline.results).values():
        assert f"{standing}: T." in page and ("**proved**" in page) <= (label == "proved")


@pytest.mark.parametrize("verdict", [UNDECIDED, REFUTED])
def test_a_step_that_fails_is_not_hidden_by_the_statement(verdict):
    run = Run("t")
    run.add("t/statement")
    run.add("t/step", verdict)
    assert run.outline.chapters[0].sections[0].verdict is verdict
    assert run.outline.headline == "1 claim of 2 needs attention."


def test_a_wanted_proof_that_was_only_tested_is_never_called_proved():
    run = Run("t")
    run.add("t/statement", TESTED)
    assert run.outline.chapters[0].sections[0].label == "tested"
    assert not re.search("proved|hold", run.outline.headline, re.IGNORECASE)


def test_an_assumption_anywhere_beneath_a_statement_keeps_it_from_being_proved_as_stated():
    run = Run("t")
    run.add("t/statement", invokes=[run.add("lemma/step", assumes="the Riemann hypothesis")])
    assert run.outline.headline == f"{CLEAN}Only steps proved: T."


def test_a_corollary_inherits_a_verdict_but_no_instances():
    run = Run("t", "c", results={"t": "Theorem", "c": "Corollary"})
    run.add("c/statement", caps=[run.add("t/bound", CERTIFIED)], assumes="Theorem")
    assert [section.label for section in run.outline.chapters[0].sections] == ["certified", "certified"]
    assert run.outline.headlines[1:] == [
        "Certified on listed instances only: Theorem.",
        "Only steps proved, given Theorem: Corollary.",
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "headline"),
    [
        ("t/corrected", "t/statement", "False as printed: T."),
        ("t/statement", "t/as-printed", "Proved once corrected: T."),
        ("lemma/corrected", "t/bound", "False as printed: T."),
    ],
)
def test_an_erratum_in_a_main_result_shows_in_the_headline(right, wrong, headline):
    run = Run("t")
    run.add(wrong, REFUTED, kind="erratum", corrected=run.add(right))
    assert run.outline.headline == headline
    assert run.outline.standfirst == "1 statement is false as printed, with a correction that is proved."


def test_a_main_result_that_was_not_run_is_not_vouched_for():
    run = Run("t", "u")
    run.add("t/statement")
    assert run.outline.headline == "Proved as stated: T."


def test_without_main_results_the_headline_counts_the_verdicts():
    run = Run()
    run.add("a/one")
    run.add("a/two", CERTIFIED)
    assert run.outline.headline == "2 claims: 1 proved, 1 certified on listed instances only."


def test_a_heading_in_the_headline_stays_text():
    run = Run("t", results={"t": "<b>T</b>"})
    run.add("t/statement")
    assert not any("<b>" in page for page in pages(run.outline.results).values())


def test_only_an_invoked_premise_of_a_checked_argument_is_drawn_as_a_deduction():
    run = Run()
    a = run.add("a/one")
    run.add("b/one", invokes=[a])
    run.add("c/one", caps=[a])
    run.add("d/one", background=[a])
    run.add("e/one", TESTED, invokes=[a])
    assert run.arrows == {("a", "b"): Link.DEDUCED, ("a", "c"): Link.CAPPED, ("a", "e"): Link.CAPPED}
    markdown = pages(run.outline.results)["report.md"]
    assert [markdown.count(text) for text in ("-->", "-. caps .->", "Deduced from", "Background")] == [1, 2, 1, 1]


def test_a_path_through_a_cap_does_not_stand_in_for_a_deduction():
    run = Run()
    a = run.add("a/one")
    b = run.add("b/one", caps=[a])
    run.add("c/one", invokes=[a, b])
    run.add("d/one", caps=[a, b])
    assert run.arrows["a", "c"] is Link.DEDUCED and ("a", "d") not in run.arrows

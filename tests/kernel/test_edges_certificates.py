"""A certificate that is right but for one entry is rejected, for that entry."""

import pytest

from verify import parse_domain, symbols
from verify.kernel.certificate import hash_of
from verify.kernel.rejection import Rejected
from verify.kernel.theorem import check

TERMS = [["variable", "x"], ["number", "0"], ["number", "1"], ["ge", 0, 1], ["variable", "y"], ["bound", "0"]]
TERMS += [["pi"], ["le", 5, 5], ["limit", 1], ["eq", 8, 8]]
X, NOUGHT, ONE, CLAIM, Y, LOOSE, PI, LOOSE_CLAIM, _, LIMIT_EXISTS = range(len(TERMS))
COVER = {"rule": "cover", "cells": [[0, 0, 64]], "bits": 64}
VALID = {
    "format": "verify-proof",
    "version": 2,
    "verdict": "proved",
    "statement": CLAIM,
    "domains": {"x": ["real", "[]", NOUGHT, ONE]},
    "axioms": ["taylor"],
    "premises": [],
    "measurements": [{"quantity": "c", "method": None, "enclosure": ["1", "1"]}],
    "terms": TERMS,
    "steps": [COVER, {"rule": "clauses", "from": [0]}],
}


def measured(*ends):
    return {"measurements": [{"quantity": "c", "method": None, "enclosure": ends}]}


def after(step):
    return {"steps": [COVER, {**step, "from": [0]}, {"rule": "clauses", "from": [1]}]}


def argued(statement, **options):
    reason = {"rule": "because", "statement": statement, "reasons": [], **options}
    last = {"rule": "argument", "reason": 0, "variables": ["x"], "answers": []}
    return {"statement": statement, "steps": [reason, last], "axioms": []}


def test_the_unchanged_certificates_are_accepted():
    assert [(step.depth, step.rule) for step in check(VALID).trace] == [(0, "clauses"), (1, "cover")]
    for change in (argued(CLAIM), after({"rule": "split", "name": "x", "parts": [], "apart": False})):
        assert str(check(VALID | change).statement) == "x >= 0"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3}, "another format"),
        ({"format": "other"}, "another format"),
        ({"statement": X}, "is not a statement"),
        ({"statement": LOOSE_CLAIM}, "outside its binder"),
        ({"statement": len(TERMS)}, "not a whole number from"),
        ({"terms": [*TERMS, ["neg", len(TERMS)]]}, "not a whole number from"),
        ({"terms": [*TERMS, ["enclosed", "1"]]}, "not a whole number from"),
        ({"domains": {"x": ["real", "[]", PI, ONE]}}, "empty"),
        ({"domains": {"x": ["integer", "[]", NOUGHT, PI]}}, "rational ends"),
        (measured("2", "1"), "out of order"),
        (measured(1, 2), "not a fraction in quotes"),
        (after({"rule": "rewrite", "literal": 0, "value": Y}), "unknown variable"),
        (after({"rule": "rewrite", "literal": 0, "value": LOOSE}), "outside its binder"),
        (after({"rule": "split", "name": "x", "parts": [], "apart": 0}), "neither true nor false"),
        (after({"rule": "keep", "literals": [0], "trust": True}), "no rule has the option"),
        (after({"rule": "end", "length": 0}), "not a whole number from"),
        (argued(CLAIM, trust=True), "no rule has the option"),
        (argued(CLAIM, reasons=[0]), "not a whole number from"),
        (argued(LIMIT_EXISTS), "not known to converge"),
    ],
)
def test_one_wrong_entry_is_rejected(change, words):
    with pytest.raises(Rejected, match=words):
        check(VALID | change)


def test_nothing_can_be_taken_from_a_theorem():
    with pytest.raises(AttributeError, match="cannot be changed"):
        del check(VALID).assumptions


@pytest.mark.parametrize("half", ["[0, oo)", "(-oo, 0]"])
def test_the_hash_says_which_variable_has_an_end(half):
    x, y = symbols("x y")
    one, other = (parse_domain(f"{first} in R, {second} in {half}") for first, second in ("xy", "yx"))
    assert hash_of(x <= y, one) != hash_of(x <= y, other)

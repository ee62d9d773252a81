"""The helpers that the claims of Section 4 trust, and that those claims notice a fault in the library."""

import pytest
import sympy

from proofs_check.fourier import lemma_4, proposition_3
from proofs_check.fourier._complex import split
from proofs_check.fourier._examples import JUMP, Case
from verify import Verdict, parse, simplify, to_sympy
from verify.claims.checks import check
from verify.claims.hunting import Effort
from verify.fourier.jumps import chain_rule, hermite


def test_complex_expressions_split_into_their_parts():
    a = sympy.Symbol("a", real=True)
    expression = (1 - 2 * sympy.I) * a * sympy.exp(-3 * sympy.I * sympy.pi / 4) / sympy.pi**2 + sympy.I
    parts = split(expression)
    assert sympy.expand(to_sympy(parts.real) + sympy.I * to_sympy(parts.imaginary) - expression, complex=True) == 0


@pytest.mark.parametrize(
    ("point", "side", "wanted"),
    [(-1, 1, "0 1 0"), (0, -1, "1 1 0"), (0, 1, "2 0 -pi^2"), (1, -1, "0 0 pi^2")],
)
def test_derivatives_come_from_the_piece_on_that_side(point, side, wanted):
    found = Case(JUMP, 2).derivatives(point, side)
    assert [simplify(value) for value in found] == [simplify(parse(text)) for text in wanted.split()]


def with_one_entry_off(inverse, size):
    def faulty(*arguments):
        matrix = inverse(*arguments) * 1
        if matrix.nrows() == size:
            matrix[size - 1, 1] += 1
        return matrix

    return faulty


@pytest.mark.parametrize(
    ("module", "claim"),
    [(hermite, proposition_3.interpolation), (hermite, lemma_4.jump_conditions), (chain_rule, lemma_4.jump_conditions)],
)
def test_a_fault_at_the_highest_order_alone_is_found(monkeypatch, module, claim):
    monkeypatch.setattr(module, "_inverse", with_one_entry_off(module._inverse, 13))
    evidence = check(claim, Effort(examples=1))
    assert evidence.verdict is Verdict.REFUTED
    assert evidence.witness.values["m"] == "12"

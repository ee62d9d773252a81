"""The check of a proof that a branch has no point. It does no search.

A proof is one of these, as JSON:

- ``{"by": "signs"}``: a hypothesis contradicts what is known of signs.
- ``{"by": "sum", "terms": [[p, q, recipe], ...]}``: rows, weighted by p/q in hexadecimal, add up to something false.
- ``{"by": "cases", "clause": [kind, number], "cases": [proof, ...]}``: a proof for each alternative of a clause.
- ``{"by": "rounding", "atom": number, "at": k, "cases": [proof, proof]}``: a whole number is <= k or >= k + 1.
- ``{"by": "narrowing", "steps": [[kind, number, [dismissal, ...]], ...], "then": proof}``: alternatives of clauses
  are dismissed, each by ``"signs"``, by terms or (for !=) by ``{"sides": [terms, terms]}``;
  those marked ``null`` remain.
- ``{"by": "analysis", "relation": number, "certificate": ...}``: the inequality prover shows a hypothesis false.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from verify.formula import Expr, Interval, Or, Statement
from verify.kernel.algebra.forms import Form, atom_expr
from verify.kernel.algebra.polynomials import Polynomial
from verify.kernel.rules.goals import Rejected, require
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.linear.rows import Derivations, contradicts
from verify.kernel.rules.statements import alternatives, asserted, sides_of

Proof = dict[str, Any]


def check_refutation(branch: Branch, proof: Any) -> None:
    """Raises `Rejected` unless the proof shows that the hypotheses cannot all hold."""
    try:
        _check(branch, proof)
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as failure:
        raise Rejected(f"a step of the deduction cannot be followed: {failure}") from failure


def _check(branch: Branch, proof: Proof) -> None:
    match proof["by"]:
        case "signs":
            require(branch.is_absurd, "the signs do not contradict each other")
        case "sum":
            _check_sum(branch, None, proof["terms"])
        case "cases":
            kind, place = proof["clause"]
            _check_cases(branch, alternatives(branch.clauses(kind)[place]), proof["cases"])
        case "rounding":
            require(isinstance(proof["at"], int), "a range of whole numbers is cut at a fraction")
            _check_cases(branch, around(whole_atoms(branch)[proof["atom"]], proof["at"]), proof["cases"])
        case "narrowing":
            for kind, place, dismissals in proof["steps"]:
                for case, dismissal in zip(alternatives(branch.clauses(kind)[place]), dismissals, strict=True):
                    _check_dismissal(branch, case, dismissal)
            _check(narrowed(branch, proof["steps"]), proof["then"])
        case "analysis":
            from verify.prover.checker.certificate import check_proof

            check_proof(*analytic_goal(branch, proof["relation"]), proof["certificate"])
        case other:
            raise Rejected(f"{other!r} is not a rule")


def _check_cases(branch: Branch, cases: Sequence[Statement], proofs: Sequence[Proof]) -> None:
    for case, proof in zip(cases, proofs, strict=True):
        _check(branch.extended(case), proof)


def _check_dismissal(branch: Branch, case: Statement, dismissal: Any) -> None:
    if dismissal == "signs":
        require(branch.excludes(case), "the signs do not rule a case out")
    elif isinstance(dismissal, dict):
        require(case.op == "ne", "only != has two sides")
        for side, terms in zip(sides_of(case), dismissal["sides"], strict=True):
            _check_sum(branch, side, terms)
    elif dismissal is not None:
        _check_sum(branch, case, dismissal)


def _check_sum(branch: Branch, case: Statement | None, terms: Sequence[Any]) -> None:
    derivations = Derivations(branch.known, [*branch.rows, *([] if case is None else branch.rows_of(case))])
    weighted = [(Fraction(int(top, 16), int(bottom, 16)), derivations.row(recipe)) for top, bottom, recipe in terms]
    require(contradicts(weighted), "the inequalities do not add up to a contradiction")


def narrowed(branch: Branch, steps: Sequence[Any]) -> Branch:
    remaining = []
    for kind, place, dismissals in steps:
        cases = zip(alternatives(branch.clauses(kind)[place]), dismissals, strict=True)
        remaining.append(Or(*(case for case, dismissal in cases if dismissal is None)))
    return branch.extended(*remaining)


def whole_atoms(branch: Branch) -> list[Expr]:
    atoms = sorted({atom for row in branch.rows for atom in row.form.atoms if atom.kind != "root"})
    return [atom_expr(atom) for atom in atoms if branch.known.is_whole(Form(Polynomial.of(atom)))]


def around(whole: Expr, cut: int) -> tuple[Statement, Statement]:
    return whole <= cut, whole >= cut + 1


def analytic_goal(branch: Branch, place: int) -> tuple[Statement, dict[str, Interval]]:
    """The opposite of one relation, and a box that holds the branch."""
    relation = branch.relations[place]
    return asserted(relation, true=False), {name: branch.interval(name) for name in sorted(relation.variables)}

"""Rules that show a branch to have no point. Rows, clauses and atoms are named by their numbers in the branch."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from verify.kernel.algebra.forms import Form, atom_expr
from verify.kernel.algebra.polynomials import Polynomial
from verify.kernel.rejection import require
from verify.kernel.rules.goals import Assertion, assertion_of
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.linear.rows import Derivations, contradicts
from verify.kernel.rules.statements import alternatives, asserted, sides_of
from verify.kernel.terms.building import Or
from verify.kernel.terms.tree import Expr, Statement


def signs(branch: Branch) -> list[Branch]:
    """A hypothesis contradicts what is known of signs."""
    require(branch.is_absurd, "the signs do not contradict each other")
    return []


def weighted_sum(branch: Branch, *, weights: Sequence[Any]) -> list[Branch]:
    """Rows add up to something false. Each entry is ``[p, q, recipe]``, for a weight p/q in hexadecimal."""
    _check_sum(branch, None, weights)
    return []


def disjunction(branch: Branch, *, clause: Sequence[Any]) -> list[Branch]:
    """Each alternative of the clause ``[kind, number]``."""
    kind, place = clause
    return [branch.extended(case) for case in alternatives(branch.clauses(kind)[place])]


def rounding(branch: Branch, *, atom: int, cut: int) -> list[Branch]:
    """A whole number is at most the cut, or at least one more."""
    require(isinstance(cut, int), "a range of whole numbers is cut at a fraction")
    whole = whole_atoms(branch)[atom]
    return [branch.extended(whole <= cut), branch.extended(whole >= cut + 1)]


def narrowing(branch: Branch, *, dismissals: Sequence[Any]) -> list[Branch]:
    """Each entry is a clause's kind and number, and for each alternative why it is dismissed, or null if it remains.

    A reason is ``"signs"``, the weights of a sum or, for !=, ``{"sides": [weights, weights]}``.
    """
    for kind, place, reasons in dismissals:
        for case, reason in zip(alternatives(branch.clauses(kind)[place]), reasons, strict=True):
            _check_dismissal(branch, case, reason)
    return [narrowed(branch, dismissals)]


def analysis(branch: Branch, *, relation: int) -> list[Assertion]:
    """The opposite of one hypothesis holds on a box that holds the branch."""
    denied = branch.relations[relation]
    return [assertion_of(asserted(denied, true=False), {name: branch.interval(name) for name in denied.variables})]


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

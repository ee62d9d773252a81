"""The facts about functions that the kernel takes for granted.

Each is stated for terms that are known to be defined, and is a statement that holds.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from verify.kernel.algebra.forms import Form
from verify.kernel.algebra.normal import Normalizer, is_infinite, stepped
from verify.kernel.algebra.polynomials import Atom
from verify.kernel.numbers.arithmetic import Undefined
from verify.kernel.numbers.spans import NONNEGATIVE, NONPOSITIVE, NULL
from verify.kernel.rules.statements import asserted
from verify.kernel.terms.building import ONE, Eq, Ne, Or, log, total
from verify.kernel.terms.records import OPERATIONS, UNKNOWN, Pieces, Trend, is_call, record_of, smoothness_of
from verify.kernel.terms.rewriting import body_at
from verify.kernel.terms.sorts import BINDERS
from verify.kernel.terms.tree import Expr, Statement

_MOST_STEPS = 8


def bounds(term: Expr) -> list[Statement]:
    """Relations that hold whatever the arguments are."""
    law = OPERATIONS[term.op].laws.bounds if term.op in OPERATIONS else UNKNOWN
    return [] if law is UNKNOWN else list(law(term, *term.args))


def cases(term: Expr, known: Normalizer) -> Statement | None:
    """The cases that a term depends on, unless it is known which applies."""

    def is_open(u: Expr) -> bool:
        signs = known.signs(known.form(u))
        return not (signs <= NONNEGATIVE or signs <= NONPOSITIVE)

    if isinstance(pieces := smoothness_of(term), Pieces):
        switch = pieces.switch(*term.args)
        u, v, below, at, above = switch
        if pieces.continuous and is_open(switch.edge):
            return Or((u >= v) & Eq(term, above), (u < v) & Eq(term, below))
        if not pieces.continuous and len(known.signs(known.form(switch.edge))) > 1:
            return Or((u > v) & Eq(term, above), (u < v) & Eq(term, below), Eq(u, v) & Eq(term, at))
    match term.op, *term.args:
        case "if", Statement() as test, Expr() as then, Expr() as otherwise:
            return Or(asserted(test) & Eq(term, then), asserted(test, true=False) & Eq(term, otherwise))
        case "div", _, Expr() as u if is_open(u):
            return Or(u > 0, u < 0)
        case "pow", Expr() as base, Expr() as exponent if known.form(exponent).rational is None:
            signs = known.signs(known.form(base))
            if signs == NULL:
                return Or((exponent > 0) & Eq(term, 0), Eq(exponent, 0) & Eq(term, 1))
            if len(signs) > 1:
                return Or(base > 0, Eq(base, 0), base < 0)
    return None


def steps_between(earlier: Expr, later: Expr, known: Normalizer) -> int | None:
    """By how many steps one iteration or sum goes past another that is otherwise the same."""
    if earlier.op != later.op or earlier.op not in ("iterate", "sum") or not same_body(earlier, later):
        return None
    if any(map(is_infinite, (*earlier.args[1:], *later.args[1:]))):
        return None
    if not known.difference(Eq(earlier.args[1], later.args[1])).is_nought:
        return None
    steps = known.difference(Eq(later.args[2], earlier.args[2])).rational
    return int(steps) if steps in range(-_MOST_STEPS, _MOST_STEPS + 1) else None  # type: ignore[arg-type]


def same_body(one: Expr, other: Expr) -> bool:
    return one.args[0] is other.args[0]


def continued(term: Expr, steps: int) -> Expr:
    """An iteration or a sum, taken some steps further."""
    if term.op == "iterate":
        return stepped(term, term, steps)
    return total([term, *(body_at(term, term.args[2] + k) for k in range(1, steps + 1))])


def unfoldings(terms: Sequence[Expr], known: Normalizer) -> Iterator[Statement]:
    """Each iteration and sum in terms of a shorter one."""
    repeated = [term for term in terms if term.op in ("iterate", "sum")]
    for term in repeated:
        _, first, last = term.args
        shorter = [(steps, other) for other in repeated if (steps := steps_between(other, term, known) or 0) > 0]
        if shorter:
            steps, other = min(shorter, key=lambda pair: pair[0])
            unfolded = Eq(term, continued(other, steps))
            yield unfolded if term.op == "iterate" else Or(other.args[2] < first - 1, unfolded)
        if term.op == "iterate":
            yield Or(last > 0, Eq(term, first))
        elif not (is_infinite(first) or is_infinite(last)):
            yield Or(last >= first, Eq(term, 0))
            yield Or(Ne(last, first), Eq(term, body_at(term, first)))


def comparisons(terms: Sequence[Expr], known: Normalizer) -> Iterator[Statement]:
    """Monotonicity, and equal values for equal arguments."""
    calls = {(t.op, known.form(t)): t for t in terms if is_call(t.op) or t.op in (*BINDERS, "pow")}
    for one, other in combinations(calls.values(), 2):
        if one.op == other.op and one.op not in ("pow", "sqrt", "abs") and one.variables | other.variables:
            yield from _same_function(one, other)
    powers = [(t, t.args[0], t.args[1] if t.op == "pow" else ONE / 2) for t in calls.values() if t.op in _POWERS]
    for power in powers:
        if known.form(power[2]).rational is None:
            yield from _same_exponent(power, (ONE, ONE, power[2]))
            yield from _same_base(power, (power[1], power[1], ONE))
    for first, second in combinations(powers, 2):
        if known.form(first[2]) == known.form(second[2]):
            yield from _same_exponent(first, second)
        elif known.form(first[1]) == known.form(second[1]):
            yield from _same_base(first, second)


_POWERS = ("pow", "sqrt")
_Power = tuple[Expr, Expr, Expr]  # a value, its base and its exponent


def _same_function(one: Expr, other: Expr) -> Iterator[Statement]:
    if one.op in BINDERS:
        ends = [pair for pair in zip(one.args[1:], other.args[1:], strict=True) if pair[0] is not pair[1]]
        if same_body(one, other) and not any(is_infinite(end) for pair in ends for end in pair):
            yield Or(*(Ne(a, b) for a, b in ends), Eq(one, other))
        return
    pairs = zip(one.args, other.args, strict=True)
    yield Or(*(Ne(a, b) for a, b in pairs if a is not b), Eq(one, other))
    trend = record_of(one.op).shape.trend
    for s, t in ((one, other), (other, one)):
        if trend in (Trend.RISING, Trend.STAIRS):
            yield Or(s.args[0] > t.args[0], s <= t)
        if trend is Trend.RISING:
            yield Or(s.args[0] >= t.args[0], s < t)


def _same_exponent(one: _Power, other: _Power) -> Iterator[Statement]:
    for (s, a, u), (t, b, _) in ((one, other), (other, one)):
        yield Or(a < 0, u < 0, a > b, s <= t)
        yield Or(a < 0, u <= 0, a >= b, s < t)
        yield Or(a <= 0, u > 0, a > b, s >= t)
        yield Or(a <= 0, u >= 0, a >= b, s > t)


def _same_base(one: _Power, other: _Power) -> Iterator[Statement]:
    for (s, base, u), (t, _, v) in ((one, other), (other, one)):
        yield Or(base < 1, u > v, s <= t)
        yield Or(base < 0, base > 1, u > v, s >= t)


def logarithms(relations: Sequence[Statement], known: Normalizer) -> Iterator[Statement]:
    """A relation between positive sides carries over to their logarithms, in which powers are products."""
    present = {atom for relation in relations for atom in known.difference(relation).atoms if atom.kind == "log"}
    for relation in relations:
        left, right = relation.args
        kinds = {atom.kind for atom in known.difference(relation).atoms if atom.variables}
        logged = Statement(relation.op, (log(left), log(right)))
        has_power = "exp" in kinds and all(len(known.form(side).top.terms) == 1 for side in relation.args)
        with suppress(Undefined):
            if has_power or (present and "log" not in kinds and set() < _logs_in(known.difference(logged)) <= present):
                yield Or(left <= 0, right <= 0, logged)


def _logs_in(form: Form) -> set[Atom]:
    return {atom for atom in form.atoms if atom.kind == "log" and atom.variables}

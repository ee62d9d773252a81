"""Questions about a formula's value wherever it is defined. None of them checks that it is."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from threading import get_ident

from verify.kernel.algebra.knowledge import QUICK_BITS, numeric_sign
from verify.kernel.algebra.normal import Domains, Normalizer, domain_relations, operands
from verify.kernel.algebra.trigonometry import pythagorean
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.spans import NULL
from verify.kernel.terms.building import Eq, Ne
from verify.kernel.terms.sorts import RELATIONS
from verify.kernel.terms.tree import Expr, Statement, number, postorder, require_node

_MAX_CASES = 250
_MAX_REMEMBERED = 100_000
_LARGEST_DENOMINATOR = 10**4  # of the rationals that a constant is compared with


def _relations(formula: Expr, domains: Domains | None, given: Iterable[Statement]) -> tuple[Statement, ...]:
    """What holds wherever the formula is defined, within the domains."""
    found = domain_relations({name: span for name, span in (domains or {}).items() if name in formula.variables})
    found += given
    for node in postorder(formula, lambda node: operands(node) if node.variables else ()):
        if node.op in ("sqrt", "log", "pow") and node.args[0].variables:
            is_root = node.op == "pow" and node.args[1].op == "number" and node.args[1].payload.denominator > 1
            if node.op != "pow" or is_root:
                found.append(node.args[0] > 0 if node.op == "log" else node.args[0] >= 0)
        elif node.op == "div" and node.args[1].op == "variable":
            found.append(Ne(node.args[1], 0))
    return tuple(dict.fromkeys(found))


def _integers(domains: Domains | None) -> frozenset[str]:
    return frozenset(name for name, span in (domains or {}).items() if span.integer)


@lru_cache(maxsize=32)
def _shared(relations: tuple[Statement, ...], integers: frozenset[str], thread: int) -> Normalizer:
    return Normalizer(relations, integers)


def _normalizer(relations: tuple[Statement, ...], integers: frozenset[str]) -> Normalizer:
    """One that remembers this thread's earlier questions under the same assumptions, up to a size."""
    if _shared(relations, integers, get_ident()).size > _MAX_REMEMBERED:
        _shared.cache_clear()
    return _shared(relations, integers, get_ident())


def normalizer_for(formula: Expr, domains: Domains | None = None, given: Iterable[Statement] = ()) -> Normalizer:
    """A normalizer that assumes the domains, the given relations, and that the formula is defined."""
    return _normalizer(_relations(formula, domains, given), _integers(domains))


def is_zero(formula: Expr, domains: Domains | None = None, *, given: Iterable[Statement] = ()) -> bool:
    """True only if the formula is certainly zero wherever it is defined, within the domains and given relations.

    >>> from verify.formula import parse, positive
    >>> is_zero(parse("sin(3x) - 3 sin(x) + 4 sin(x)^3")), is_zero(parse("acos(1 - 1/10^12)"))
    (True, False)
    >>> is_zero(parse("sqrt(x^2) - x")), is_zero(parse("sqrt(x^2) - x"), {"x": positive()})
    (False, True)
    """
    try:
        if not formula.variables and (found := numeric_sign(formula, QUICK_BITS[:1])) is not None:
            return found == 0
        return _is_zero_by_cases(formula, _relations(formula, domains, given), _integers(domains))
    except (Undefined, Unresolved):
        return False


def _is_zero_by_cases(formula: Expr, relations: tuple[Statement, ...], integers: frozenset[str]) -> bool:
    pending = [relations]
    for _ in range(_MAX_CASES):
        case = pending.pop()
        try:
            known = (_normalizer if case is relations else Normalizer)(case, integers)
            form = known.form(formula)
            if not (known.vanishes(form) or known.signs(form) == NULL):
                open_signs = (u for u in deciders(known, form.to_expr()) if len(known.signs(known.form(u))) > 1)
                decider = next((u for u in open_signs if u.variables and not {u < 0, u > 0, Eq(u, 0)} & {*case}), None)
                if decider is None:
                    return False
                cases = {-1: decider < 0, 0: Eq(decider, 0), 1: decider > 0}
                pending += [(*case, cases[sign]) for sign in sorted(known.signs(known.form(decider)))]
        except Undefined:
            if case is relations:
                raise
        if not pending:
            return True
    return False


def deciders(known: Normalizer, formula: Expr) -> Iterator[Expr]:
    """Parts whose signs would simplify the formula, the innermost first."""
    for node in postorder(formula, operands):
        if node.op in ("abs", "sign", "cbrt"):
            yield node.args[0]
        elif node.op == "pow" and node.args[1].variables:
            yield from node.args if known.form(node.args[0]).is_nought else node.args[:1]
        elif node.op == "if":
            # Only the first open comparison is sure to be defined.
            test = node.args[0]
            while test.op not in RELATIONS:
                test = next(part for part in test.args if known.truth(part) is None)
            yield test.args[0] - test.args[1]


def simplify(formula: Expr, domains: Domains | None = None, *, given: Iterable[Statement] = ()) -> Expr:
    """A formula that is defined and equal wherever this one is defined.

    >>> from verify.formula import parse
    >>> simplify(parse("1 - (1 - t) - sin(pi (1 - t))/pi + log(8)/log(2)"))
    (pi*t + 3*pi - sin(pi*t))/pi
    """
    try:
        known = normalizer_for(require_node(formula), domains, given)
        form = pythagorean(known.form(formula))
        if form.rational is None and not form.variables and (span := known.span(form)).is_bounded:
            guess = number(Fraction(span.upper).limit_denominator(_LARGEST_DENOMINATOR))
            if span.lower <= guess.payload <= span.upper and known.vanishes(form - known.form(guess)):
                return guess
        return form.to_expr()
    except (Undefined, Unresolved):
        return formula


def rational_value(formula: Expr) -> Fraction | None:
    """The formula's value wherever it is defined, if that is found to be one rational number.

    >>> from verify.formula import parse
    >>> rational_value(parse("cos(pi/5) - cos(2 pi/5)"))
    Fraction(1, 2)
    """
    simple = simplify(formula)
    return simple.payload if simple.op == "number" else None

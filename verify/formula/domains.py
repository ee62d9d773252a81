"""Intervals and domains, from Python and from text."""

import math
from collections.abc import Iterable, Mapping

from verify.errors import InputError
from verify.formula.parser import Parser, within_limits
from verify.formula.text import SUM
from verify.formula.vocabulary import is_reserved
from verify.kernel.terms.building import E, oo
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.tree import Expr, ExprLike, as_expr, postorder

End = ExprLike | None


def _end(value: End, infinity: Expr) -> Expr | None:
    if isinstance(value, float) and math.isinf(value):
        value = oo if value > 0 else -oo
    if value is None or value is infinity:
        return None
    if value is oo or value is -oo:
        raise InputError(f"the interval is empty: it has {value} at the wrong end")
    return as_expr(value)


def closed(lower: End, upper: End) -> Interval:
    """[lower, upper]; an infinite end (``None`` or ``oo``) is open."""
    return Interval(_end(lower, -oo), _end(upper, oo))


def open_interval(lower: End, upper: End) -> Interval:
    return Interval(_end(lower, -oo), _end(upper, oo), True, True)


def left_open(lower: End, upper: End) -> Interval:
    return Interval(_end(lower, -oo), _end(upper, oo), lower_open=True)


def right_open(lower: End, upper: End) -> Interval:
    return Interval(_end(lower, -oo), _end(upper, oo), upper_open=True)


def reals(lower: End = None, upper: End = None) -> Interval:
    """The real line, or with ``reals(0)`` the ray [0, oo)."""
    return closed(lower, upper)


def positive() -> Interval:
    return open_interval(0, None)


def integers(lower: End = None, upper: End = None) -> Interval:
    """The whole numbers from ``lower`` to ``upper``, both included."""
    return Interval(_end(lower, -oo), _end(upper, oo), integer=True)


def parse_interval(text: str) -> Interval:
    """
    >>> parse_interval("[0, π/2)"), parse_interval("1..12"), parse_interval("integers (0, oo)")
    ([0, pi/2), integers [1, 12], integers [1, oo))
    """
    parser = Parser(text, of_domains=True)
    interval = _interval(parser)
    parser.expect("end")
    return interval


def parse_domain(text: str) -> dict[str, Interval]:
    """Variables and their intervals.

    >>> parse_domain("x, y in [0, 1], n in 1..oo")
    {'x': [0, 1], 'y': [0, 1], 'n': integers [1, oo)}
    >>> parse_domain("0 < t <= pi")
    {'t': (0, pi]}
    """
    parser = Parser(text, of_domains=True)
    pairs: list[tuple[str, Interval]] = []
    while not pairs or parser.accept(",", "and"):
        pairs += _memberships(parser) if parser.peek(1).kind in ("in", ",") else _inequalities(parser)
    parser.expect("end")
    return _without_repeats(pairs)


def as_domains(on: str | Iterable[str] | Mapping[str, Interval | str]) -> dict[str, Interval]:
    """Domains from one text, several texts, or a mapping from names to intervals or their texts."""
    if isinstance(on, Mapping):
        return _without_repeats([(name, _as_interval(name, span)) for name, span in on.items()])
    texts = on if isinstance(on, Iterable) and not isinstance(on, str) else [on]
    domains = _without_repeats([pair for text in texts for pair in parse_domain(text).items()])
    ends = (end for span in domains.values() for end in (span.lower, span.upper) if end is not None)
    if "e" in domains and any(E in postorder(end) for end in ends):
        raise InputError("e is both a variable and a constant in an end; rename it, or write the constant as exp(1)")
    return domains


def _as_interval(name: str, span: Interval | str) -> Interval:
    if not isinstance(span, Interval | str):
        raise InputError(f'the domain of {name} must be an interval, such as closed(0, 1) or "[0, 1)", not {span!r}')
    return span if isinstance(span, Interval) else parse_interval(span)


def _without_repeats(pairs: list[tuple[str, Interval]]) -> dict[str, Interval]:
    domains: dict[str, Interval] = {}
    for name, interval in pairs:
        if not isinstance(name, str):
            raise InputError(f"{name!r} is not the name of a variable; give it as text")
        if is_reserved(name):
            raise InputError(f"{name} is a constant or a function; give the variable another name")
        if domains.setdefault(name, interval) != interval:
            raise InputError(f"{name} has two domains, {domains[name]} and {interval}; give one interval")
    return domains


def _memberships(parser: Parser) -> list[tuple[str, Interval]]:
    """x, y in [0, 1] or x, y > 0."""
    names = [parser.expect("name").text]
    while parser.accept(","):
        if parser.peek(1).kind not in ("in", ","):
            last, interval = _inequalities(parser)[0]
            return [(name, interval) for name in (*names, last)]
        names.append(parser.expect("name").text)
    parser.expect("in")
    interval = _interval(parser)
    return [(name, interval) for name in names]


def _inequalities(parser: Parser) -> list[tuple[str, Interval]]:
    usage = 'a domain is written "x in [0, 1]", "x > 0", "0 < x <= 1" or "n in 1..10"'
    if parser.next.kind in ("[", "{"):
        parser.fail(usage)
    terms, signs = [_typed_end(parser)], []
    while token := parser.accept("<", "<=", ">", ">="):
        signs.append(token.kind)
        terms.append(_typed_end(parser))
    if len({sign[0] for sign in signs}) != 1:
        parser.fail(usage)
    if len(terms) == 2 and terms[1].op == "variable" and _lists_more(parser, signs[0][0]):
        parser.fail('does each bound hold for each variable? Write "x, y in (0, 1)", or "x > 0, y < 1"')
    if signs[0][0] == ">":
        terms, signs = terms[::-1], signs[::-1]
    if len(terms) == 2:
        terms, signs = ([-oo, *terms], ["<", *signs]) if terms[0].op == "variable" else ([*terms, oo], [*signs, "<"])
    if len(terms) != 3 or terms[1].op != "variable":
        parser.fail(usage)
    lower_open, upper_open = ("=" not in sign for sign in signs)
    return [(terms[1].payload, Interval(_end(terms[0], -oo), _end(terms[2], oo), lower_open, upper_open))]


def _lists_more(parser: Parser, direction: str) -> bool:
    """Whether names and a second bound follow, as after the x of 0 < x, y < 1."""
    ahead = 0
    while parser.peek(ahead).kind == "," and parser.peek(ahead + 1).kind == "name":
        ahead += 2
    return ahead > 0 and parser.peek(ahead).kind in (direction, f"{direction}=")


def _interval(parser: Parser) -> Interval:
    word = parser.next.text
    if word in ("N", "naturals"):
        parser.fail("do the natural numbers start at 0 or at 1? Write 0..oo or 1..oo")
    is_named = word in ("R", "reals", "Z", "integers")
    integer = word in ("Z", "integers")
    if is_named:
        parser.take()
    opener = parser.accept("[", "(", "]")
    if opener is None:
        return Interval(None, None, integer=integer) if is_named else _whole_range(parser)
    lower = _end(_typed_end(parser), -oo)
    parser.expect(",")
    upper = _end(_typed_end(parser), oo)
    return Interval(lower, upper, opener.kind != "[", parser.expect("]", ")", "[").kind != "]", integer)


def _whole_range(parser: Parser) -> Interval:
    """1..10, {1..10} or {1, ..., 10}."""
    braced = parser.accept("{")
    lower = _whole_end(parser)
    parser.accept(",")
    if not parser.accept(".."):
        parser.fail("an interval is written [0, 1], (0, oo) or, for whole numbers, 1..10")
    parser.accept(",")
    upper = _whole_end(parser)
    if braced:
        parser.expect("}")
    return integers(lower, upper)


def _whole_end(parser: Parser) -> Expr:
    first = parser.next
    end = _typed_end(parser)
    if "." in parser.text[first.start : parser.next.start] or (end.op == "number" and end.payload.denominator != 1):
        parser.fail("a..b is a range of whole numbers; an interval of reals is written [a, b]", first)
    return end


def _typed_end(parser: Parser) -> Expr:
    return within_limits(parser.end(SUM))

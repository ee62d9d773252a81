"""The set that a variable ranges over: an interval with exact ends, of reals or of whole numbers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from verify.errors import InputError
from verify.formula.constants import rational_value
from verify.formula.functions import And, E, oo
from verify.formula.parser import SUM, Parser, within_limits
from verify.formula.tree import Expr, ExprLike, Statement, as_expr, number, postorder, relation
from verify.formula.vocabulary import FUNCTIONS, INFINITIES

End = ExprLike | None


@dataclass(frozen=True)
class Interval:
    """An end of None is infinite, and open. Whole-number intervals have closed, whole ends.

    ``verify.arithmetic.require_nonempty`` checks the order of irrational ends.

    >>> Interval(as_expr(0), None, lower_open=True)
    (0, oo)
    """

    lower: Expr | None
    upper: Expr | None
    lower_open: bool = False
    upper_open: bool = False
    integer: bool = False

    def __post_init__(self) -> None:
        for side, inward in (("lower", 1), ("upper", -1)):
            end, is_open = getattr(self, side), getattr(self, f"{side}_open")
            if end is not None and end.variables:
                raise InputError(f"the end {end} is not a constant; state how variables relate with `implies`")
            if end is not None and self.integer:
                if (value := rational_value(end)) is None:
                    raise InputError(f"a range of whole numbers needs rational ends, not {end}")
                first = math.floor(inward * value) + 1 if is_open else math.ceil(inward * value)
                end, is_open = number(inward * first), False
            object.__setattr__(self, side, end)
            object.__setattr__(self, f"{side}_open", is_open or end is None)
        low, high = (None if end is None else rational_value(end) for end in (self.lower, self.upper))
        if low is not None and high is not None and (low > high or (low == high and not self.is_closed)):
            raise InputError(f"the interval {self} is empty")

    @property
    def is_closed(self) -> bool:
        """Whether both ends are finite and belong to it."""
        return not (self.lower_open or self.upper_open)

    def bounds_on(self, value: ExprLike) -> Statement:
        """The statement that the value lies between the ends. It says nothing of being a whole number."""
        parts = []
        if self.lower is not None:
            parts.append(relation("lt" if self.lower_open else "le", self.lower, value))
        if self.upper is not None:
            parts.append(relation("lt" if self.upper_open else "le", value, self.upper))
        return And(*parts)

    def __repr__(self) -> str:
        lower, upper = "-oo" if self.lower is None else self.lower, "oo" if self.upper is None else self.upper
        return f"{'integers ' * self.integer}{'[('[self.lower_open]}{lower}, {upper}{'])'[self.upper_open]}"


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
    parser = Parser(text)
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
    parser = Parser(text)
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
        if name in ("pi", "E", "True", "False", *INFINITIES) or name in FUNCTIONS:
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
    signed = parser.next.kind in ("+", "-")
    if parser.peek(signed).text in INFINITIES:
        negative = parser.take().kind == "-"
        if signed:
            parser.take()
        return -oo if negative else oo
    return within_limits(parser.formula(SUM))

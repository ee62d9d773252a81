"""What is known of an operation, and the registry from which every engine reads it.

No field has a default. `UNKNOWN` promises nothing, so whatever needs that field stays undecided.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from math import inf
from types import MappingProxyType
from typing import Any, Final, NamedTuple

from verify.errors import InputError
from verify.kernel.terms.building import ZERO
from verify.kernel.terms.domains import REALS, Interval
from verify.kernel.terms.sorts import SIGNATURES, Signature
from verify.kernel.terms.tree import Expr, Node, Statement, variable

Unknown = Enum("Unknown", "UNKNOWN")
Derived = Enum("Derived", "DERIVED")
UNKNOWN: Final = Unknown.UNKNOWN
DERIVED: Final = Derived.DERIVED

ARITHMETIC = ("add", "sub", "mul", "div", "pow", "neg", "pi", "e")  # what the engines themselves are made of


class Name(NamedTuple):
    """``#1`` in the LaTeX places an argument, and the others follow in brackets. An operator has no LaTeX here."""

    op: str
    signature: Signature
    latex: str
    spellings: tuple[str, ...]


class Domain(NamedTuple):
    """Statements on the arguments that hold just where the value is real. Each is defined if those before it hold."""

    conditions: Callable[..., Sequence[Statement]]
    fault: str


class Analytic(NamedTuple):
    """Continuous on its domain, and analytic there unless an argument has one of these values."""

    except_at: tuple[Expr, ...]


class Switch(NamedTuple):
    """The value where ``left`` is below, at and above ``right``. Each is a polynomial in the arguments."""

    left: Expr
    right: Expr
    below: Expr
    at: Expr
    above: Expr

    @property
    def edge(self) -> Expr:
        return self.left if self.right is ZERO else self.left - self.right


class Pieces(NamedTuple):
    """Defined everywhere, by a switch on its arguments."""

    switch: Callable[..., Switch]
    continuous: bool


class Floor(NamedTuple):
    """``side * floor(side * u)``."""

    side: int


class Trend(Enum):
    """Of a function of one argument, whose domain is an interval."""

    RISING = "strictly"
    FALLING = "strictly, too"
    STAIRS = "never falling, and constant between whole numbers"


class Shape(NamedTuple):
    """``image`` holds every value. The limits, at -oo and at oo, are constants, ``-oo`` or ``oo``."""

    trend: Trend | Unknown
    image: Interval
    limits: tuple[Expr | Unknown, Expr | Unknown]
    period: Expr | Unknown


class Laws(NamedTuple):
    """``bounds(value, *arguments)`` always hold. ``inverse(value)`` lists every argument, but for the period."""

    bounds: Callable[..., Sequence[Statement]] | Unknown
    inverse: Callable[[Expr], Sequence[Expr]] | Unknown


class Numerics(NamedTuple):
    """Enclosures. A ball or a series is asked for only within the domain.

    A series has to be right only past its constant term, and raises `Unresolved` unless the function is analytic.
    A range or a span holds the values at those of its points that are in the domain. `DERIVED` takes the range from
    the ball and the shape, and the span from those or from the range.
    """

    ball: Callable[..., Any] | Unknown
    series: Callable[..., Any] | Unknown
    range: Callable[..., Any] | Derived | Unknown
    span: Callable[..., Any] | Derived | Unknown


class Equal(NamedTuple):
    """``formula(u, side)`` is the function, wherever it is defined and u has the sign ``side``."""

    formula: Callable[[Expr, int], Expr]


class Growth(NamedTuple):
    """For every u and either side, the function is ``factor(g, side) * exp(g)`` with g = side * u."""

    factor: Callable[[Expr, int], Expr]


class Decay(NamedTuple):
    """The function is within ``exp(-|u|^power)`` of its limit on that side, and its derivatives fall as fast."""

    power: int


class Expansion(NamedTuple):
    """``germ(germs, *arguments)`` raises `Rejected` unless the function is defined along them.

    For targets, ``far`` is its form for a large argument, and ``singular(*arguments, side)`` an equal formula in
    simpler functions, where the last argument nears a singular point of that sign.
    """

    germ: Callable[..., Any] | Unknown
    far: Equal | Growth | Decay | Unknown
    singular: Callable[..., Expr] | Unknown


class Libraries(NamedTuple):
    """Each is a name in that library, or ``module:name``. mpmath and SciPy are ``quick`` for a last argument within."""

    mpmath: str | Unknown
    numpy: str | Unknown
    sympy: str | Unknown
    quick: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Operation:
    """
    Attributes:
        derivative: From the arguments and then their slopes. It is right wherever it and the function are defined,
            away from the edges of pieces and from steps.
        form: From a `Normalizer` and the arguments' forms. Wherever the function is defined, the result and each of its
            atoms have to be. If it is unknown, the value is an atom.
    """

    name: Name
    domain: Domain
    smoothness: Analytic | Pieces | Floor | Unknown
    shape: Shape
    derivative: Callable[..., Expr] | Unknown
    laws: Laws
    numerics: Numerics
    expansion: Expansion
    form: Callable[..., Any] | Unknown
    libraries: Libraries

    @property
    def placeholders(self) -> list[Expr]:
        """A variable for each argument, which no formula can name."""
        return [variable(f"#{place}") for place in range(len(self.name.signature.arguments))]

    @property
    def is_continuous(self) -> bool:
        """On its domain, but for 0^u at u = 0."""
        smoothness = self.smoothness
        return isinstance(smoothness, Analytic) or (isinstance(smoothness, Pieces) and smoothness.continuous)


EVERYWHERE = Domain(lambda *arguments: (), "")
ANALYTIC = Analytic(())
ANY_SIZE, MODERATE = (-inf, inf), (-(2.0**200), 2.0**200)
NO_LIMITS = (UNKNOWN, UNKNOWN)
NO_SHAPE = Shape(UNKNOWN, REALS, NO_LIMITS, UNKNOWN)
NO_LAWS = Laws(UNKNOWN, UNKNOWN)

_records: dict[str, Operation] = {}
OPERATIONS = MappingProxyType(_records)


def register(*records: Operation) -> None:
    for record in records:
        op = record.name.op
        if op in _records or (op in SIGNATURES and op not in ARITHMETIC):
            raise InputError(f"there is already an operation {op}")
        _records[op], SIGNATURES[op] = record, record.name.signature


def record_of(op: str) -> Operation:
    if op not in _records:
        raise InputError(f"{op} is not a function of real numbers")
    return _records[op]


def smoothness_of(node: Node) -> Analytic | Pieces | Floor | Unknown | None:
    """None for what is no operation, such as a variable or a choice."""
    return _records[node.op].smoothness if node.op in _records else None


def may_break(node: Node) -> bool:
    """Whether the node itself may have a kink or a jump."""
    return node.op == "if" or not isinstance(smoothness_of(node), Analytic | None)


def is_call(op: str) -> bool:
    """Whether it is a function, other than arithmetic and a choice between arguments."""
    if op not in _records or op in ARITHMETIC:
        return False
    return len(SIGNATURES[op].arguments) == 1 or not isinstance(_records[op].smoothness, Pieces)


@cache
def interval_domain(op: str) -> Interval | None:
    """The domain, if it does no more than keep one argument between constants."""
    record, ends = record_of(op), dict[str, Any](lower=None, upper=None)
    for condition in record.domain.conditions(*record.placeholders):
        side = {"gt": "lower", "ge": "lower", "lt": "upper", "le": "upper"}.get(condition.op)
        if side is None or condition.args[0] is not record.placeholders[-1] or condition.args[1].variables:
            return None
        ends |= {side: condition.args[1], f"{side}_open": condition.op in ("gt", "lt")}
    return Interval(**ends)

"""Inequalities between forms, and the few ways to make new ones. A proof names each by its recipe."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from verify.kernel.algebra.forms import UNITY, Form
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.numbers.spans import NONNEGATIVE, NONPOSITIVE, SIGNS_OF, Signs
from verify.kernel.rejection import Rejected, require
from verify.kernel.terms.rationals import from_fmpq
from verify.kernel.terms.tree import Expr, Statement

Recipe = Sequence[Any]


@dataclass(frozen=True)
class Row:
    """The form is defined and is >= 0, or > 0. ``summands`` are its terms as written: a hint for the search alone."""

    form: Form
    strict: bool
    summands: tuple[Form, ...] = field(default=(), compare=False)

    @property
    def is_trivial(self) -> bool:
        value = self.form.rational
        return value is not None and (value > 0 or (value == 0 and not self.strict))


def relation_rows(known: Normalizer, relation: Statement) -> list[Row]:
    difference = known.difference(relation)
    rows = _rows(known, difference, SIGNS_OF[relation.op])
    if len(difference.bottom.terms) == 1:
        return rows
    written = _summands(known, relation.args[0] - relation.args[1])
    return [replace(row, summands=tuple(t if row.form == difference else -t for t in written)) for row in rows]


def _summands(known: Normalizer, formula: Expr) -> list[Form]:
    if formula.op not in ("add", "sub"):
        return [known.form(formula)]
    left, right = (_summands(known, arg) for arg in formula.args)
    return left + [term if formula.op == "add" else -term for term in right]


def sign_rows(known: Normalizer, form: Form) -> list[Row]:
    return _rows(known, form, known.signs(form))


def _rows(known: Normalizer, form: Form, signs: Signs) -> list[Row]:
    sides = [form] * (signs <= NONNEGATIVE) + [-form] * (signs <= NONPOSITIVE)
    return [_rounded(known, Row(side, 0 not in signs)) for side in sides]


def _rounded(known: Normalizer, row: Row) -> Row:
    """A whole number above 1/2 is at least 1."""
    offset = sum((ratio for ratio, part in row.form.parts if part == UNITY), Fraction(0))
    varying = row.form - Form.number(offset)
    scale = abs(from_fmpq(varying.top.primitive[0]))
    if not scale or not known.is_whole(whole := varying.scaled(1 / scale)):
        return row
    least = -offset // scale + 1 if row.strict else -(offset // scale)
    return Row(whole - Form.number(least), strict=False)


class Derivations:
    """Follows recipes, starting from given rows.

    A row is ``["given", i]``, ``["signed", value]``, ``["above", value]``, ``["below", value]`` (the last three from
    what is known of the value's sign and span), ``["times", row, row]`` or ``["multiple", row, row, value]`` (of a
    form that two opposite rows make zero). A value is ``["one"]``, ``["part", row, k]``,
    ``["bottom", row]`` or ``["over", value, value]``. Every value so made is defined.
    """

    def __init__(self, known: Normalizer, given: Sequence[Row]) -> None:
        self._known, self._given = known, given

    def row(self, recipe: Recipe) -> Row:
        match recipe:
            case "given", int() as place if 0 <= place < len(self._given):
                return self._given[place]
            case "signed", value:
                row = signed(self._known, self.value(value))
            case "above" | "below" as side, value:
                row = bounded(self._known, self.value(value), side)
            case "times", one, other:
                return times(self.row(one), self.row(other))
            case "multiple", one, other, value:
                zero = self.row(one).form
                require(zero == -self.row(other).form, "only an equation may be multiplied by a value of any sign")
                return Row(zero * self.value(value), strict=False)
            case _:
                row = None
        if row is None:
            raise Rejected("an inequality does not follow")
        return row

    def value(self, recipe: Recipe) -> Form:
        match recipe:
            case ("one",):
                return UNITY
            case "part", row, int() as place if 0 <= place < len(parts := self.row(row).form.parts):
                return parts[place][1]
            case "bottom", row:
                return Form(self.row(row).form.bottom)
            case "over", top, bottom:
                if (quotient := exact_quotient(self._known, self.value(top), self.value(bottom))) is not None:
                    return quotient
        raise Rejected("a multiplier is not defined")


def exact_quotient(known: Normalizer, top: Form, bottom: Form) -> Form | None:
    """The quotient in lowest terms, if it is defined. It need not equal top/bottom where that is not."""
    quotient = _quotient(top, bottom)
    return quotient if 0 not in known.signs(Form(quotient.bottom)) else None


_quotient = lru_cache(maxsize=50_000)(Form.__truediv__)


def signed(known: Normalizer, value: Form) -> Row | None:
    signs = known.signs(value)
    return Row(value if signs <= NONNEGATIVE else -value, 0 not in signs) if not {-1, 1} <= signs else None


def bounded(known: Normalizer, value: Form, side: str) -> Row | None:
    value = value if side == "above" else -value
    span = known.span(value)
    return None if isinstance(span.lower, float) else Row(value - Form.number(span.lower), span.lower_open)


def times(one: Row, other: Row) -> Row:
    return Row(one.form * other.form, one.strict and other.strict)


def contradicts(weighted: Sequence[tuple[Fraction, Row]]) -> bool:
    """Whether positive multiples of these rows add up to something false."""
    total = Form.sum(row.form.scaled(weight) for weight, row in weighted).rational
    is_strict = any(row.strict for _, row in weighted)
    return (
        all(weight > 0 for weight, _ in weighted)
        and total is not None
        and not Row(Form.number(total), is_strict).is_trivial
    )

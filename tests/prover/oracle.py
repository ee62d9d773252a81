"""The truth of a statement at a point, by fractions and mpmath, with none of the kernel's reasoning."""

import math
import operator
from fractions import Fraction

import mpmath

from verify.formula import CONNECTIVES, RELATIONS, oo
from verify.formula.libraries import counterpart
from verify.kernel.terms.records import OPERATIONS

mp = mpmath.MPContext()
mp.dps = 160
_MARGIN, _LARGEST, _LARGEST_ARGUMENT = mp.mpf(10) ** -90, 10**30, 1000
_MOST_TERMS, _MOST_EXACT_BITS = 300, 2000
_EXACT = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    "min": min,
    "max": max,
    "div": operator.truediv,
}
_WHOLE = {"floor": math.floor, "ceil": math.ceil, "sign": lambda u: (u > 0) - (u < 0)}


class NoValue(Exception):
    """A part is certainly undefined."""


class Unsure(Exception):
    """Rounding could change the answer."""


def holds(statement, point):
    """False if it is false or undefined, and None if that is unclear. ``point`` gives each name a constant formula, and
    each measured constant a fraction."""
    try:
        return Oracle(point).truth(statement, ())
    except NoValue:
        return False
    except Unsure:
        return None


def value(formula, point):
    """A fraction or an mpmath number; None if there is none, or that is unclear."""
    try:
        return Oracle(point).value(formula, ())
    except (NoValue, Unsure):
        return None


def is_inside(interval, constant):
    number = value(constant, {})
    is_whole = isinstance(number, Fraction) and number.denominator == 1
    return number is not None and (is_whole or not interval.integer) and holds(interval.bounds_on(constant), {}) is True


def real(number):
    return mp.fdiv(number.numerator, number.denominator) if isinstance(number, Fraction) else number


class Oracle:
    """``bound`` holds the values of the bound variables, innermost first. An estimate widens the margin."""

    def __init__(self, point):
        self._point, self._margin, self._values = point, _MARGIN, {}

    def truth(self, statement, bound):
        op, args = statement.op, statement.args
        if op in RELATIONS:
            left, right = (self.value(arg, bound) for arg in args)
            return getattr(operator, op)(0 if args[0] is args[1] else self._gap(left, right), 0)
        assert op in CONNECTIVES
        if op == "implies":
            return not self.truth(args[0], bound) or self.truth(args[1], bound)
        parts = (self.truth(arg, bound) for arg in args)
        return all(parts) if op == "and" else any(parts) if op == "or" else not next(parts)

    def value(self, node, bound):
        key = node, bound[: node.loose]
        if key not in self._values:
            found = self._value(node, bound)
            if abs(found) > _LARGEST:
                raise Unsure
            is_long = isinstance(found, Fraction) and found.denominator.bit_length() > _MOST_EXACT_BITS
            self._values[key] = real(found) if is_long else found
        return self._values[key]

    def _value(self, node, bound):
        match node.op:
            case "number":
                return node.payload
            case "variable":
                return self.value(self._point[node.payload], ())
            case "bound":
                return bound[node.payload]
            case "enclosed" if node in self._point:
                return self._point[node]
            case "enclosed":
                raise Unsure
            case "named":
                return self.value(node.args[0], bound)
            case "infinity":
                raise NoValue
            case "if":
                return self.value(node.args[1 if self.truth(node.args[0], bound) else 2], bound)
            case "iterate" | "sum" | "integral" | "limit":
                return getattr(self, f"_{node.op}")(lambda at: self.value(node.args[0], (at, *bound)), node.args, bound)
        return self._applied(node.op, [self.value(arg, bound) for arg in node.args])

    def _gap(self, left, right):
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return left - right
        if abs(gap := real(left) - real(right)) <= self._margin:
            raise Unsure
        return gap

    def _whole(self, number):
        """None if it is not whole."""
        return None if self._gap(number, Fraction(int(mp.nint(real(number))))) else int(number)

    def _count(self, node, bound):
        if (count := self._whole(self.value(node, bound))) is None:
            raise NoValue
        if abs(count) > _MOST_TERMS:
            raise Unsure
        return count

    def _applied(self, op, args):
        is_exact = all(isinstance(arg, Fraction) for arg in args)
        if op == "div" and not self._gap(args[1], Fraction(0)):
            raise NoValue
        if op in _EXACT:
            return _EXACT[op](*(args if is_exact else map(real, args)))
        wholes = [self._whole(arg) for arg in args]  # functions jump, and their domains end, at whole numbers
        if op in _WHOLE:
            return Fraction(_WHOLE[op](args[0] if is_exact else int(mp.floor(args[0])) + Fraction(1, 2)))
        if op == "pow":
            if (args[0] == 0 and args[1] < 0) or (args[0] < 0 and wholes[1] is None):
                raise NoValue
            if is_exact and wholes[1] is not None and abs(wholes[1]) <= _MOST_TERMS:
                return args[0] ** wholes[1]
        return self._by_mpmath(OPERATIONS[op], args)

    def _by_mpmath(self, record, args):
        function = counterpart(record.libraries.mpmath, mp)
        if function is None or any(abs(arg) > _LARGEST_ARGUMENT for arg in args):
            raise Unsure
        try:
            found = function(*map(real, args))
        except (ValueError, ZeroDivisionError):
            raise NoValue from None
        if not (isinstance(found, mp.mpf | mp.constant) and mp.isfinite(found)):
            raise NoValue
        # The record's own domain can only make the answer unclear.
        inner = Oracle({})
        inner._values = {(name, ()): arg for name, arg in zip(record.placeholders, args, strict=True)}
        if not all(inner.truth(condition, ()) for condition in record.domain.conditions(*record.placeholders)):
            raise Unsure
        return +found

    def _iterate(self, step, args, bound):
        state, times = self.value(args[1], bound), self._count(args[2], bound)
        if times < 0:
            raise NoValue
        for _ in range(times):
            state = step(state)
        return state

    def _sum(self, term, args, bound):
        first = self._count(args[1], bound)

        def up_to(last):
            return self._total(term(Fraction(k)) for k in range(first, last + 1))

        return self._estimate(up_to, first + 30, first + 61) if args[2] is oo else up_to(self._count(args[2], bound))

    def _integral(self, height, args, bound):
        if not {oo, -oo}.isdisjoint(args[1:]):
            raise Unsure
        lower, upper = (self.value(end, bound) for end in args[1:])
        width = self._applied("sub", [upper, lower])

        def by_midpoints(count):
            steps = (self._applied("mul", [width, Fraction(2 * k + 1, 2 * count)]) for k in range(count))
            return real(width) * real(self._total(height(self._total([lower, step])) for step in steps)) / count

        return self._estimate(by_midpoints, 7, 16)

    def _limit(self, term, args, bound):
        return self._estimate(lambda n: term(Fraction(n)), 30, 61)

    def _total(self, terms):
        total = Fraction(0)
        for term in terms:
            total = self._applied("add", [total, term])
        return total

    def _estimate(self, approximation, *sizes):
        """Good enough for tame formulas and gross errors only."""
        try:
            coarse, fine = (real(approximation(size)) for size in sizes)
        except NoValue:
            raise Unsure from None
        self._margin = max(self._margin, 10 * abs(fine - coarse), mp.mpf(10) ** -3)
        return fine

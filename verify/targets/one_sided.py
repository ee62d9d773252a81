"""What an analytic piece does at one of its ends: its germ, its bounds and its derivatives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from flint import arb, ctx

from verify.arithmetic import Unresolved, factors, hull, precision
from verify.arithmetic.images import bounded_image
from verify.errors import InputError
from verify.formula import ZERO, Expr, exp, formal_derivative, log, postorder
from verify.kernel import algebra
from verify.kernel.terms.records import ANALYTIC, EVERYWHERE, UNKNOWN, Decay, Equal, record_of
from verify.targets.germs import PowerGerm
from verify.targets.growth import factored
from verify.targets.points import Point
from verify.targets.taylor import FAILURES, X, as_derivatives, is_analytic, padded, taylor, value_at

_SPARE_TERMS = 6
_SHRINKINGS = (0, 8, 32, 128, 512, 2048)  # bits by which successive germs shorten their reach


@dataclass(frozen=True)
class End:
    """A formula that is analytic on the ``side`` (1 right, -1 left) of a point, up to the distance ``reach``."""

    formula: Expr
    point: Point
    side: int
    reach: Fraction

    def __str__(self) -> str:
        return f"just {'right' if self.side > 0 else 'left'} of x = {self.point}"

    def is_regular(self) -> bool:
        """Whether the formula is analytic at the point itself."""
        return is_analytic(self.formula, self.point.ball(ctx.prec))

    def germs(self, order: int = 0, *, for_sign: bool = False) -> Iterator[PowerGerm]:
        """Germs with ever shorter reach and more terms. Raises ``Unresolved`` at the end if there was none.

        ``for_sign`` allows the germ of a positive multiple.
        """
        found, obstacle = False, Unresolved()
        for attempt, shrinking in enumerate(_SHRINKINGS):
            try:
                with precision(ctx.prec + shrinking):
                    near = _PartsAtEnd(
                        replace(self, reach=self.reach / 2**shrinking), order + _SPARE_TERMS + 3 * attempt
                    )
                    factor, growth = factored(self.formula, near.rises)
                    if growth is not ZERO and not for_sign:
                        raise Unresolved("an exponential that grows without bound")
                    germ = near.of(factor)
            except FAILURES as failure:
                obstacle = Unresolved(failure)
                continue
            found = True
            yield germ
        if not found:
            raise obstacle

    def require_bounded(self) -> None:
        if not self.is_regular():
            self._germ_with(-1)

    def derivatives(self, order: int) -> list[arb]:
        """The limits of the formula and of its derivatives up to this order."""
        if self.is_regular():
            return as_derivatives(taylor(self.formula, self.point.ball(ctx.prec), order))
        powers = padded(self._germ_with(order).polynomial()[0].coeffs(), order + 1)
        return as_derivatives([coefficient * self.side**s for s, coefficient in enumerate(powers)])

    def _germ_with(self, order: int) -> PowerGerm:
        """A germ that shows this many continuous derivatives; -1 asks only for a bound."""
        doubt = ""
        try:
            for germ in self.germs(max(order, 0)):
                rough = [a for a in germ.terms if a < 0 or (a.denominator > 1 and a < order)]
                if rough and germ.terms[rough[0]] != 0:
                    raise InputError(self._too_rough(rough[0], order))
                if not rough and (germ.order >= 0 if order < 0 else germ.order > germ.loss * order):
                    return germ
                doubt = germ.doubt or "terms that may or may not cancel"
        except Unresolved as failure:
            doubt = str(failure)
        lack = "be unbounded" if order < 0 else f"have no derivative of order {order}" if order else "have no limit"
        advice = "; try a smaller m" if order > 0 else ""
        raise InputError(f"the target may {lack} {self}: {self.formula} holds {doubt}{advice}")

    def _too_rough(self, exponent: Fraction, order: int) -> str:
        behaviour = f"{self.formula} has a term in the distance to the power {exponent}"
        if exponent < 0:
            return f"the target is unbounded {self}: {behaviour}; choose an interval that keeps clear of the point"
        most = ceil(exponent) - 1
        return (
            f"the target's derivative of order {most + 1} is unbounded {self}: {behaviour}; "
            f"m = {order} needs finite one-sided derivatives up to that order, so take m <= {most}"
        )


class _PartsAtEnd:
    """The germs of a formula's parts at one end."""

    def __init__(self, end: End, size: int) -> None:
        self._point, self._centre = end.point, end.point.ball(ctx.prec)
        distance = PowerGerm(end.reach, size, {Fraction(1): arb(end.side)})
        self._known = {X: distance + distance.constant(self._centre)}
        self._rewriting: set[str] = set()

    def of(self, formula: Expr) -> PowerGerm:
        for node in postorder(formula, lambda node: node.args if node.variables and node not in self._known else ()):
            if node not in self._known:
                self._known[node] = self._cleaned(node, self._combine(node))
        return self._known[formula]

    def rises(self, formula: Expr) -> bool:
        germ = self.of(formula)
        return germ.valuation < 0 and bool(germ.terms) and germ.terms[Fraction(germ.valuation)] > 0

    def _cleaned(self, node: Expr, germ: PowerGerm) -> PowerGerm:
        """Without leading terms that rounding left in place of an exact zero."""
        for exponent, coefficient in germ.terms.items():
            if coefficient != 0 or not self._vanishes(node, exponent):
                break
            germ = germ.without(exponent)
        return germ

    def _vanishes(self, node: Expr, exponent: Fraction) -> bool:
        if is_analytic(node, self._centre):
            return self._point.is_zero_of(formal_derivative(node, "x", int(exponent)))
        # Only a value by substitution will do here: it shows that the part is defined, and so continuous.
        return exponent == 0 and self._point.exact is not None and Point(self._point.exact).is_zero_of(node)

    def _combine(self, node: Expr) -> PowerGerm:
        if not node.variables:
            return self._known[X].constant(value_at(node, self._centre))
        u, *others = (self._known[arg] for arg in node.args)
        match node.op:
            case "add" | "sub":
                return self._uncancelled(node, u + others[0] if node.op == "add" else u - others[0])
            case "mul":
                return u * others[0]
            case "neg":
                return -u
            case "div":
                return u * others[0].whole_power(-1)
            case "pow":
                return self._power(*node.args)
            case "sqrt":
                return u.power(Fraction(1, 2))
            case "cbrt":
                return u.scaled(u.sign() or 1).power(Fraction(1, 3)).scaled(u.sign() or 1)
            case "log":
                return u.log()
        return self._call(node)

    def _call(self, node: Expr) -> PowerGerm:
        *parameters, argument = node.args
        if any(parameter.variables for parameter in parameters):
            raise Unresolved(f"{node.op} with a parameter that varies")
        u, outer = self._known[argument], node.with_args(*parameters, X)
        if u.valuation < 0:
            return self._of_unbounded(node)
        if u.order <= 0 or is_analytic(outer, limit := u.terms.get(Fraction(0), arb(0))):
            return u.into(outer)
        singular = record_of(node.op).expansion.singular
        if singular is UNKNOWN or node.op in self._rewriting:
            raise Unresolved(f"{node.op} of a value that is singular or too uncertain")
        self._rewriting.add(node.op)
        try:
            return self.of(singular(*node.args, 1 if limit > 0 else -1))
        finally:
            self._rewriting.remove(node.op)

    def _uncancelled(self, node: Expr, germ: PowerGerm) -> PowerGerm:
        """Poles that seem to cancel, as in coth(3x) - 1/(3x), are put over one denominator, where zeros are exact."""
        if germ.valuation < 0 and germ.terms and germ.terms[Fraction(germ.valuation)].contains(0):
            top, bottom = factors.as_fraction(node)
            if bottom.variables:
                return self.of(top / bottom)
        return germ

    def _power(self, base: Expr, exponent: Expr) -> PowerGerm:
        if exponent.variables:
            return self.of(exp(exponent * log(base)))
        u, rational = self._known[base], algebra.rational_value(exponent)
        if rational is None:
            return u.irrational_power(exponent, value_at(exponent, self._centre))
        return u.whole_power(int(rational)) if rational.denominator == 1 else u.power(rational)

    def _of_unbounded(self, node: Expr) -> PowerGerm:
        record, argument = record_of(node.op), node.args[-1]
        u, far = self._known[argument], record.expansion.far
        is_entire = record.domain is EVERYWHERE and record.smoothness == ANALYTIC
        if is_entire and record.shape.period is not UNKNOWN:
            return u.oscillation(bounded_image(node.op))
        side = u.sign() if u.terms else None
        if side is None:
            raise Unresolved(u.doubt or f"{node.op} of something that may be unbounded")
        if node.op == "exp" and side < 0:
            return u.decay()
        if isinstance(far, Equal):
            return self.of(far.formula(argument, side))
        if isinstance(far, Decay) and (limit := record.shape.limits[side > 0]) is not UNKNOWN:
            tail = (-u.scaled(side).whole_power(far.power)).decay()
            return u.constant(value_at(limit, self._centre)) + tail.bounded_by(tail.order, hull(tail.rest, -tail.rest))
        raise Unresolved(f"{node.op} of something unbounded")

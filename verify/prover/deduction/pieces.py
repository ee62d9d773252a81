"""Integrals of piecewise polynomials. The pieces are guessed here, and checked by the rules in `integrals`."""

from dataclasses import dataclass
from functools import partial

from verify.formula import Eq, Expr, ExprLike, as_expr, between, total
from verify.kernel.algebra.questions import deciders
from verify.kernel.algebra.quotients import form_coefficients
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.rewriting import body_at
from verify.prover.deduction.arguments import Step
from verify.prover.deduction.integrals import binder_of, by_antiderivative, split_at

_MOST_KINKS = 40  # within one piece


@dataclass(frozen=True)
class _Pieces(Step):
    integral: Expr
    breaks: tuple[Expr, ...]

    def establish(self, context: Context) -> Context:
        context.define(self.integral)
        try:
            statement = Eq(self.integral, _value(context.nested(), self.integral, self.breaks))
        except (Undefined, Unresolved) as failure:
            raise Unproved(f"cannot integrate {self.integral}: {failure}") from None
        context.note(f"{statement}, piece by piece")
        return context.assume(statement)


def by_pieces(integral: Expr, *breaks: ExprLike) -> Step:
    """The value of an integral whose pieces are polynomials. Breaks at zeros of linear formulas are found unaided.

    >>> from verify import Eq, Max, because, integral, left_open, symbols
    >>> d, x = symbols("d x")
    >>> area = integral(Max(1 - abs(x) / d, 0), x, -1, 1)
    >>> because(Eq(area, d), by_pieces(area)).decide({"d": left_open(0, 1)}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return _Pieces(binder_of(integral, "integral"), tuple(map(as_expr, breaks)))


def _value(context: Context, integral: Expr, breaks: tuple[Expr, ...]) -> Expr:
    """A formula that has been shown to equal the integral."""
    body, low, high = integral.args
    if breaks:
        split_at(integral, *breaks).derive(context)
        pieces = zip((low, *breaks), (*breaks, high), strict=True)
        return total(_value(context, integral.with_args(body, a, b), ()) for a, b in pieces)
    inside, point = context.fresh(integral)
    inside = inside.assume(between(low, point, high, strict=True))
    for _ in range(_MOST_KINKS):
        if inside.branch.is_absurd:
            break
        known = inside.branch.known
        form = known.form(body_at(integral, point))
        if (coefficients := form_coefficients(form, point.payload)) is not None:
            argument = by_antiderivative(integral, partial(_antiderivative, coefficients))
            argument.derive(context)
            return context.branch.known.form(argument.statement.args[1]).to_expr()
        kinks = (u for u in deciders(known, form.to_expr()) if point.payload in u.variables)
        if (kink := next(kinks, None)) is None:
            break
        if side := [s for s in (kink > 0, kink < 0, Eq(kink, 0)) if inside.can_show(s)][:1]:
            inside = inside.assume(side[0])
            continue
        line = form_coefficients(known.form(kink), point.payload)
        if line is None or len(line) != 2:
            break
        return _value(context, integral, (known.form(-line[0] / line[1]).to_expr(),))
    raise Unproved(f"{integral} is not a polynomial between its breaks; give the breaks, or use by_antiderivative")


def _antiderivative(coefficients: list[Expr], point: Expr) -> Expr:
    return total(coefficient * point**power / power for power, coefficient in enumerate(coefficients, 1))

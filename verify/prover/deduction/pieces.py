"""Integrals of piecewise polynomials. The pieces are guessed here, and become ordinary steps for the kernel."""

from collections.abc import Sequence

from verify.arithmetic import Undefined, Unresolved
from verify.formula import Eq, Expr, between, total
from verify.kernel.algebra.questions import deciders
from verify.kernel.algebra.quotients import form_coefficients
from verify.kernel.rules.arguments.context import Context, Inference
from verify.kernel.rules.arguments.integrals import difference_at_ends, sum_of_parts
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.rewriting import body_at

PIECES = "pieces"  # in place of a rule's name, until the search has found the steps
_MOST_KINKS = 40  # within one piece


def piece_by_piece(integral: Expr, breaks: Sequence[Expr] = ()) -> Inference:
    return Inference(Eq(integral, integral), PIECES, {"breaks": breaks})


def steps_for(context: Context, request: Inference) -> Inference:
    """An equation for the integral's value, with its reasons."""
    integral = request.statement.args[0]
    context.define(integral)
    try:
        return _equation(context, integral, request.options["breaks"])
    except (Undefined, Unresolved) as failure:
        raise Unproved(f"cannot integrate {integral}: {failure}") from None


def _equation(context: Context, integral: Expr, breaks: Sequence[Expr]) -> Inference:
    body, low, high = integral.args
    if breaks:
        cut = Inference(sum_of_parts(integral, breaks), "additivity", {"points": breaks})
        context.establish(cut)
        ends = zip((low, *breaks), (*breaks, high), strict=True)
        parts = [_equation(context, integral.with_args(body, a, b), ()) for a, b in ends]
        return _because(integral, total(part.statement.args[1] for part in parts), cut, *parts)
    inside, point = context.fresh(integral)
    inside = inside.assume(between(low, point, high, strict=True))
    for _ in range(_MOST_KINKS):
        if inside.branch.is_absurd:
            break
        known = inside.branch.known
        form = known.form(body_at(integral, point))
        if (coefficients := form_coefficients(form, point.payload)) is not None:
            formula = total(coefficient * point**power / power for power, coefficient in enumerate(coefficients, 1))
            equation = difference_at_ends(integral, point.payload, formula)
            step = Inference(equation, "antiderivative", {"over": point.payload, "formula": formula, "reasons": ()})
            return _because(integral, context.branch.known.form(equation.args[1]).to_expr(), step)
        kinks = (u for u in deciders(known, form.to_expr()) if point.payload in u.variables)
        if (kink := next(kinks, None)) is None:
            break
        if side := [s for s in (kink > 0, kink < 0, Eq(kink, 0)) if inside.can_show(s)][:1]:
            inside = inside.assume(side[0])
            continue
        line = form_coefficients(known.form(kink), point.payload)
        if line is None or len(line) != 2:
            break
        return _equation(context, integral, (known.form(-line[0] / line[1]).to_expr(),))
    raise Unproved(f"{integral} is not a polynomial between its breaks; give the breaks, or use by_antiderivative")


def _because(integral: Expr, value: Expr, *reasons: Inference) -> Inference:
    return Inference(Eq(integral, value), "because", {"reasons": reasons})

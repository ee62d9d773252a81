"""Making a certificate's measurements again."""

from collections.abc import Iterable
from contextlib import suppress

from verify.arithmetic import Enclosure, Undefined, Unresolved
from verify.errors import InputError, NotReached
from verify.formula import Expr, closed, postorder, variable
from verify.kernel.algebra import sign
from verify.kernel.terms.rewriting import body_at
from verify.kernel.terms.tree import Measurement


def integral_of(integral: Expr) -> Enclosure:
    """The value of an integral with no variables, or `Unresolved`."""
    from verify import measure

    _, lower, upper = integral.args
    inner = (part for part in postorder(integral) if part is not integral)
    if any(part.op in ("integral", "limit", "infinity", "enclosed") for part in inner):
        raise Unresolved(f"{integral} cannot be measured")
    direction = sign(upper - lower)
    if direction is None:
        raise Unresolved(f"the ends of {integral} cannot be told apart")
    if direction == 0:
        return Enclosure.exactly(0)
    try:
        value = measure.integral(body_at(integral, variable("x")), on=closed(*(lower, upper)[::direction]))
    except (InputError, NotReached) as failure:
        raise Unresolved(str(failure)) from None
    return Enclosure(*sorted((direction * value.lower, direction * value.upper)))


def unconfirmed_integral(equations: Iterable[tuple[Expr, Expr]]) -> str:
    """Why one of these integrals is not shown to lie within its measurement; empty if all are."""
    for integral, constant in equations:
        with suppress(Undefined, Unresolved):
            value = integral_of(integral)
            if constant.payload.lower <= value.lower and value.upper <= constant.payload.upper:
                continue
        return f"measuring {integral} again does not confirm its bounds"
    return ""


def unconfirmed(measurements: Iterable[Measurement]) -> str:
    """Why one of these is not confirmed by its recipe; empty if all that have one are."""
    for measurement in measurements:
        if measurement.recipe:
            from verify.measure.recipes import confirms, describe

            try:
                if not confirms(measurement.recipe, *measurement.bounds):
                    return f"measuring {describe(measurement.recipe)} again does not confirm its bounds"
            except (InputError, NotReached) as failure:
                return f"the measurement {measurement.latex} cannot be made again: {failure}"
    return ""

"""`verify strips`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verify.cli.destinations import writable_picture
from verify.cli.options import Digits, Json
from verify.cli.output import print_fields, print_json

if TYPE_CHECKING:
    from verify.arithmetic import Enclosure
    from verify.relu import EnclosedStrips, StripPolynomial, Surd

_LONGEST_FORMULA = 600


def command(
    plane: Annotated[list[str], typer.Option(help='A hyperplane, such as "x1 + 2*x2 = 1/3". Repeat for each.')],
    delta: Annotated[str, typer.Option(help="The half width of each strip, such as 0.05 or 1/20.")],
    dim: Annotated[int | None, typer.Option(help="The dimension.  [default: the last coordinate named]")] = None,
    radius: Annotated[str, typer.Option(help="The box is [-RADIUS, RADIUS]^DIM.")] = "1",
    picture: Annotated[
        Path | None,
        typer.Option(callback=writable_picture, help="Draw the strips (.svg or .png; up to two dimensions)."),
    ] = None,
    digits: Digits = 15,
    json: Json = False,
) -> None:
    """The exact volume within delta of some hyperplanes, their cells, and the bounds on that volume."""
    from verify.limits import DIGITS
    from verify.relu import Irrational, Strips, strips

    DIGITS.check(digits)
    result: Strips | EnclosedStrips
    try:
        result = strips(plane, delta, dimension=dim, radius=radius)
    except Irrational:
        from verify.relu import enclose_strips

        result = enclose_strips(plane, delta, dimension=dim, radius=radius, digits=digits)
    if picture:
        from verify.report.plots import save
        from verify.report.relu import strips_figure

        save(strips_figure(result), picture)
    if json:
        print_json(result.to_json(digits))
        return
    fields = [
        ("box", f"[-R, R]^{result.arrangement.dimension} with R = {radius}"),
        ("distinct planes", result.planes),
        ("cells", result.cells),
        ("volume", _number(result.volume, digits)),
        ("strips added", _number(result.strip_sum, digits)),
        ("sharp bound", _number(result.sharp_bound, digits)),
        ("union bound", _number(result.union_bound, digits)),
    ]
    if isinstance(result, Strips):
        fields.append(("polynomial", _polynomial(result.polynomial)))
        if result.polynomial_at_delta is not result.polynomial:
            fields.append(("from this delta", _polynomial(result.polynomial_at_delta)))
    print_fields(fields)


def _number(value: Surd | Enclosure, digits: int) -> str:
    from verify.arithmetic import Enclosure

    if isinstance(value, Enclosure):
        return value.text(digits)
    decimal, exact = value.enclosure(digits).text(digits), str(value)
    return decimal if exact == decimal or len(exact) > _LONGEST_FORMULA else f"{decimal} = {exact}"


def _polynomial(polynomial: StripPolynomial) -> str:
    formula, start, end = str(polynomial), polynomial.start, polynomial.end
    if len(formula) > _LONGEST_FORMULA:
        terms = (f"{c.enclosure().text(12)}*delta**{k}" for k, c in enumerate(polynomial.coefficients) if c.terms)
        formula = f"about {' + '.join(terms).replace('+ -', '- ')} (exact with --json)"
    if end is None:
        return f"{formula}\nfor delta >= {start}"
    size = "" if end.formula().op == "number" else f" (about {float(end):.6g})"
    return f"{formula}\nfor {start} <= delta <= {end.formula()}{size}"

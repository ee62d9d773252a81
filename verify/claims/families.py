"""Families of variables. Each member is an ordinary variable, named after the family and its indices."""

import re
from contextlib import suppress
from dataclasses import dataclass

from verify.errors import InputError
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.tree import Expr, ExprLike, as_expr, variable

_INDEX_BITS = 256


@dataclass(frozen=True)
class Family:
    """
    >>> Family("a")[4 / 2], Family("a")[1, 2]
    (a_2, a_1_2)
    """

    name: str

    def __getitem__(self, index: ExprLike | tuple[ExprLike, ...]) -> Expr:
        indices = index if isinstance(index, tuple) and index else (index,)
        return variable("_".join([self.name, *(str(self._whole(it)) for it in indices)]))

    __iter__ = None  # there is no last one

    def has(self, name: str) -> bool:
        """Whether this is the name of a member."""
        return re.fullmatch(rf"{re.escape(self.name)}(_(0|-?[1-9][0-9]*))+", name) is not None

    def _whole(self, index: object) -> int:
        try:
            formula = as_expr(index)
        except InputError:
            raise InputError(f"an index of {self.name} is a whole number, not {index!r}") from None
        if formula.variables:
            raise InputError(
                f"{self.name}[{formula}] has a variable as its index, which a family cannot have; list the lengths "
                f"with @for_each(n=...), and write a sum as total({self.name}[k] for k in range(n))"
            )
        if (whole := _whole_value(formula)) is None:
            raise InputError(f"the index {formula} of {self.name} is not a whole number, or cannot be shown to be one")
        return whole


def _whole_value(constant: Expr) -> int | None:
    if (value := rational_value(constant)) is not None:
        return int(value) if value.denominator == 1 else None
    from verify.arithmetic import Balls, Undefined, Unresolved, evaluate
    from verify.kernel.algebra import sign

    with suppress(Undefined, Unresolved):
        value_ball = evaluate(constant, Balls(_INDEX_BITS))
        nearest = value_ball.unique_fmpz() if abs(value_ball) < 2**_INDEX_BITS else None
        if nearest is not None and (value_ball.is_exact() or sign(constant - int(nearest)) == 0):
            return int(nearest)
    return None

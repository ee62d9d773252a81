"""Errors as the cells of a table, on the screen and in CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, Decimal
from fractions import Fraction

from verify.arithmetic import Enclosure, decimal_text
from verify.formula import Expr


def short_text(error: Enclosure | None, digits: int) -> str:
    """An error in scientific notation, or a bound for it where it is not known that closely.

    >>> short_text(Enclosure.exactly(Fraction(1, 800)), 3), short_text(Enclosure(Fraction(0), Fraction(1, 10**40)), 3)
    ('1.25e-3', '< 1e-40')
    """
    if error is None:
        return "not reached"
    if not error.upper:
        return "0"
    if not error.has_digits(digits - 1):
        return f"< {Decimal(decimal_text(error.upper, 1, ROUND_CEILING)):.0e}"
    return f"{Decimal(decimal_text(error.midpoint, digits)):.{digits - 1}e}"


def decimals(error: Enclosure | None, digits: int) -> list[str | None]:
    """The value rounded to nearest, unless it cannot be told from 0, and the two ends rounded outward.

    >>> decimals(Enclosure.exactly(Fraction(2, 3)), 2)
    ['0.67', '0.66666', '0.66667']
    """
    if error is None:
        return [None] * 3
    nearest = decimal_text(error.midpoint, digits) if error.has_digits(digits - 1) else None
    return [nearest, *error.to_json(digits).values()]


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    r"""CSV in which a spreadsheet finds no formula to run and no fraction to take for a date.

    >>> from verify.formula import parse
    >>> csv_text(["p", "q", "target"], [[Fraction(1, 2), Fraction(1, 3), parse("-x")]])
    "p,q,target\r\n0.5,'1/3,'-x\r\n"
    """
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_spreadsheet_value, row) for row in rows)])
    return text.getvalue()


def _spreadsheet_value(value: object) -> object:
    if isinstance(value, Fraction):
        decimal = decimal_text(value, 15)
        return decimal if Fraction(decimal) == value else f"'{value}"
    if isinstance(value, Expr) and not str(value)[0].isalpha():
        return f"'{value}"
    return value

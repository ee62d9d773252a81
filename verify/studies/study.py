"""A finished study, as tables, CSV and JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic import Enclosure
from verify.arithmetic.recording import as_result_of
from verify.claims.exhibits import Figure, Table
from verify.fourier import construct
from verify.kernel.caching import cached_property
from verify.measure import Exponent
from verify.studies.cells import TERM_DIGITS, Cell, MeasuredCell, Parameter
from verify.studies.figures import study_figures
from verify.studies.rates import Rate, fit_rates, values_of
from verify.studies.tabulating import csv_text, decimals, short_text
from verify.targets import Target

_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Study:
    """The certified errors of one target. ``reused`` counts the cells that an earlier run had saved."""

    target: Target
    digits: int
    rows: tuple[MeasuredCell, ...] = field(repr=False)
    reused: int = field(default=0, compare=False)

    @cached_property
    def rates(self) -> tuple[Rate, ...]:
        return fit_rates(self.rows)

    @property
    def unreached(self) -> tuple[MeasuredCell, ...]:
        return tuple(row for row in self.rows if row.error is None)

    def error(self, **parameters: int | Exponent) -> Enclosure | None:
        """The error of the one cell with these values of m, W, L and p."""
        found = [row for row in self.rows if parameters.items() <= row.cell._asdict().items()]
        if len(found) != 1:
            raise KeyError(f"{len(found)} cells have {parameters}")
        (m, W, L, p), error = found[0].cell, found[0].error
        call = {"self": construct(self.target, m=m, W=W, L=L), "p": p, "digits": self.digits}
        return as_result_of("Construction.error", call, error)

    def figures(self) -> dict[Parameter, Figure]:
        """The errors against each parameter that was swept."""
        return study_figures(self.target, self.rows)

    def tables(self) -> list[Table]:
        return [self._error_table(), *self._rate_tables()]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "fourier-resnet-study",
            "version": 1,
            "target": str(self.target.formula),
            "on": str(self.target.domain),
            "digits": self.digits,
            "rows": [row.to_json(self.digits) for row in self.rows],
            "rates": [rate.to_json(self.digits) for rate in self.rates],
        }

    def to_csv(self) -> str:
        """``error`` is rounded to nearest, and is empty if it cannot be told from 0; the ends are rounded outward."""
        header = [*Cell._fields, "error", "lower", "upper", "depth_term", "target"]
        lines = (
            [
                *row.cell,
                *decimals(row.error, self.digits),
                decimals(row.depth_term, TERM_DIGITS)[0],
                self.target.formula,
            ]
            for row in self.rows
        )
        return csv_text(header, lines)

    def _error_table(self) -> Table:
        """A column for each value of one parameter, and a row for each combination of the rest."""
        values = {name: values_of(name, self.rows) for name in ("m", "p", "L", "W")}
        across = next((name for name, found in values.items() if 1 < len(found) <= _MOST_COLUMNS), "p")
        down = [name for name in "pLmW" if name != across and values[name]]
        lines: dict[tuple[Any, ...], list[str]] = {}
        for row in self.rows:
            key = tuple(getattr(row.cell, name) for name in down)
            lines.setdefault(key, []).append(short_text(row.error, min(self.digits, 6)))
        header = [*down, *(f"{across} = {value}" for value in values[across])]
        return Table(header, ([*key, *lines[key]] for key in sorted(lines)), "Certified errors")

    def _rate_tables(self) -> Iterable[Table]:
        for axis, other, law in (("W", "L", "W^rate"), ("L", "W", "2^(rate L)")):
            rates = [rate for rate in self.rates if rate.axis == axis]
            if not rates:
                continue
            fixed = [name for name in ("p", other, "m") if getattr(rates[0].fixed, name) is not None]
            yield Table(
                [*fixed, f"over {axis}", "fitted", "predicted", "guaranteed", "remark"],
                ([*(getattr(rate.fixed, name) for name in fixed), *_rate_texts(rate)] for rate in rates),
                f"Rates in {axis}: the error falls like {law}",
            )


def _rate_texts(rate: Rate) -> list[str]:
    other_term = "depth" if rate.axis == "W" else "width"
    slopes = (rate.fitted, rate.predicted, rate.guaranteed)
    return [
        "{}..{}".format(*rate.span),
        *("" if slope is None else f"{float(slope):z.2f}" for slope in slopes),
        "" if rate.floor is None else f"the {other_term} term sets a floor of {short_text(rate.floor, 3)}",
    ]

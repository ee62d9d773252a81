"""The outcome of a comparison, as tables, a figure, CSV and JSON."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from verify.arithmetic import Enclosure
from verify.claims.exhibits import Curve, Figure, Panel, Table, as_text
from verify.classical.methods import METHODS
from verify.studies.tabulating import csv_text, decimals, short_text
from verify.targets import Target

DIGITS = 6


class Contestant(NamedTuple):
    key: str
    name: str
    told: str


NETWORK = Contestant("network", "fitted network", "values anywhere and the jumps' places")
PAPER = Contestant("construction", "paper's network", "Fourier coefficients and one-sided derivatives at the jump")
CONTESTANTS = (NETWORK, PAPER, *(Contestant(method.key, method.name, method.told) for method in METHODS))


@dataclass(frozen=True)
class Score:
    """One approximation, which was allowed ``budget`` parameters and used ``parameters``.

    ``error`` is in L2, and is only an estimate unless ``certified``. ``interior_error`` is the largest at sample
    points in the middle half of each piece.
    """

    method: str
    budget: int
    parameters: int
    error: Enclosure
    certified: bool
    interior_error: float
    detail: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "budget": self.budget,
            "parameters": self.parameters,
            "certified": self.certified,
            "error": self.error.to_json(DIGITS) if self.certified else None,
            "estimate": float(f"{float(self.error if self.error.lower else self.error.upper):.3g}"),
            "interior_error": float(f"{self.interior_error:.3g}"),
            "detail": self.detail,
        }


@dataclass(frozen=True)
class Comparison:
    """L2 errors under ``floor``, and interior errors under ``interior_floor``, are not told apart."""

    target: Target
    entries: tuple[Score, ...] = field(repr=False)
    floor: Fraction = field(repr=False)
    interior_floor: float = field(repr=False)

    def of(self, method: str) -> dict[int, Score]:
        """One method's entries, by rising budget. The methods' keys are those of ``CONTESTANTS``."""
        return {e.budget: e for e in sorted(self.entries, key=lambda entry: entry.budget) if e.method == method}

    @property
    def contestants(self) -> list[Contestant]:
        return [contestant for contestant in CONTESTANTS if self.of(contestant.key)]

    @property
    def best_network(self) -> Score:
        return min(self.of(NETWORK.key).values(), key=lambda entry: (entry.error.upper, entry.parameters))

    def summary(self) -> str:
        """Which methods do better than the best network with no more parameters, and which do worse."""
        best = self.best_network
        sides: dict[str, list[str]] = {"more accurate": [], "less accurate": [], "about equal": []}
        for contestant in self.contestants[1:]:
            rivals = [entry.error for entry in self.of(contestant.key).values() if entry.budget <= best.budget]
            if any(error.upper < best.error.lower for error in rivals):
                sides["more accurate"].append(contestant.name)
            elif rivals:
                is_worse = all(error.lower > best.error.upper for error in rivals)
                sides["less accurate" if is_worse else "about equal"].append(contestant.name)
        verdicts = (f"{side.capitalize()}: {', '.join(names)}." for side, names in sides.items() if names)
        opening = f"With {best.parameters} parameters the fitted network has error {short_text(best.error, 3)}."
        return " ".join([opening, *verdicts])

    def tables(self) -> list[Table]:
        return [self.error_table(), self.method_table()]

    def error_table(self) -> Table:
        columns = [self.of(contestant.key) for contestant in self.contestants]
        budgets = sorted({entry.budget for entry in self.entries})
        return Table(
            ["parameters", *(contestant.name for contestant in self.contestants)],
            ([budget, *(_error_text(column.get(budget)) for column in columns)] for budget in budgets),
            as_text(f"L2 error for {self.target.formula} with at most so many parameters; ~ marks an estimate"),
        )

    def method_table(self) -> Table:
        rows = []
        for key, name, told in self.contestants:
            certified = all(entry.certified for entry in self.of(key).values())
            rows.append([name, "certified" if certified else "estimated by quadrature", told])
        return Table(["method", "L2 error", "is told"], rows, "What each method is told")

    def figure(self) -> Figure:
        whole, interior = [], []
        for colour, (key, name, _) in enumerate(CONTESTANTS):
            if entries := list(self.of(key).values()):
                style: Any = "line+markers" if entries[0].certified else "dashed+markers"
                label = name if entries[0].certified else f"{name} (estimated)"
                counts = [entry.parameters for entry in entries]
                errors = (entry.error.upper for entry in entries)
                samples = (max(entry.interior_error, self.interior_floor) for entry in entries)
                whole.append(Curve(counts, errors, label, style=style, colour=colour))
                interior.append(Curve(counts, samples, label, style=style, colour=colour))
        panels = (
            Panel(curves, title=title, x_label="parameters", y_label=y_label, y_scale="log")
            for curves, title, y_label in (
                (whole, str(self.target.formula), "L² error"),
                (interior, "in the middle half of each piece", "largest sampled error"),
            )
        )
        floor = short_text(Enclosure.exactly(self.floor), 1)
        return Figure(panels, as_text(f"{self.summary()} Errors under {floor} are drawn at that floor."))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": "fourier-resnet-comparison",
            "version": 1,
            "target": str(self.target.formula),
            "on": str(self.target.domain),
            "methods": [contestant._asdict() for contestant in self.contestants],
            "rows": [entry.to_json() for contestant in self.contestants for entry in self.of(contestant.key).values()],
            "summary": self.summary(),
        }

    def to_csv(self) -> str:
        header = ["method", "budget", "parameters", "error", "lower", "upper", "interior_error", "detail", "target"]
        return csv_text(header, (self._line(e) for key, *_ in self.contestants for e in self.of(key).values()))

    def _line(self, entry: Score) -> list[object]:
        errors = decimals(entry.error, DIGITS) if entry.certified else [decimals(entry.error, 3)[0], None, None]
        counts = [entry.method, entry.budget, entry.parameters]
        return [*counts, *errors, f"{entry.interior_error:.3g}", entry.detail, self.target.formula]


def _error_text(entry: Score | None) -> str:
    return "" if entry is None else ("" if entry.certified else "~ ") + short_text(entry.error, 3)

"""Exact feasibility of linear inequalities, with multipliers that show a conflict.

This is search: nothing here is trusted, since the multipliers are checked elsewhere.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

CONSTANT = -1
_MARGIN = -2  # an infinitesimal, by which strict inequalities hold
_ZERO = fmpq(0)
_MAX_PIVOTS = 600

_Combination = dict[Hashable, fmpq]


@dataclass(frozen=True, slots=True)
class Inequality:
    """A linear form that is >= 0, or > 0. Unknowns are numbered from 0, beside CONSTANT."""

    coefficients: Mapping[int, fmpq]
    strict: bool


class Tableau:
    """A vertex: each unknown in terms of free unknowns and of the slacks of tight rows."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self._tick = tick  # raises once time is up
        self._rows: list[Inequality] = []
        self._unknowns: dict[int, _Combination] = {CONSTANT: {CONSTANT: fmpq(1)}}

    def conflict(self, rows: Sequence[Inequality]) -> dict[int, fmpq] | None:
        """Add rows; give multipliers, by row number, of a contradiction if one is found."""
        self._rows += rows
        for row in rows:
            for unknown in row.coefficients:
                self._unknowns.setdefault(unknown, {unknown: fmpq(1)})
        for _ in range(_MAX_PIVOTS):
            self._tick()
            number = next((i for i, row in enumerate(self._rows) if not self.satisfies(row)), None)
            if number is None:
                break
            slack = self._slack(self._rows[number])
            entering = _entering(slack)
            if entering is None:
                tight = {key[0]: -value for key, value in slack.items() if isinstance(key, tuple)}
                return {number: fmpq(1), **tight}
            self._pivot(entering, (number,), slack)
        return None

    def copy(self) -> "Tableau":
        """A tableau to which rows can be added on trial."""
        other = Tableau(self._tick)
        other._rows = list(self._rows)
        other._unknowns = dict(self._unknowns)
        return other

    def value(self, coefficients: Mapping[int, fmpq]) -> tuple[fmpq, fmpq]:
        """A linear form at the vertex: its finite part and its infinitesimal part."""
        finite = margin = _ZERO
        for unknown, coefficient in coefficients.items():
            combination = self._unknowns.get(unknown, {})
            if CONSTANT in combination:
                finite += coefficient * combination[CONSTANT]
            if _MARGIN in combination:
                margin += coefficient * combination[_MARGIN]
        return finite, margin

    def satisfies(self, row: Inequality) -> bool:
        """Whether the row holds at the vertex."""
        return self.value(row.coefficients) >= (_ZERO, int(row.strict))

    def _slack(self, row: Inequality) -> _Combination:
        slack: _Combination = {_MARGIN: fmpq(-1)} if row.strict else {}
        for unknown, coefficient in row.coefficients.items():
            _add_multiple(slack, coefficient, self._unknowns[unknown])
        return slack

    def _pivot(self, entering: Hashable, leaving: Hashable, slack: _Combination) -> None:
        scale = slack.pop(entering)
        solved = {key: -value / scale for key, value in slack.items()}
        solved[leaving] = 1 / scale
        for unknown, combination in self._unknowns.items():
            if entering in combination:
                updated = dict(combination)
                _add_multiple(updated, updated.pop(entering), solved)
                self._unknowns[unknown] = updated


def _entering(slack: _Combination) -> Hashable | None:
    """A free unknown, or else the first tight row that can be loosened (Bland's rule)."""
    free = [key for key in slack if isinstance(key, int) and key >= 0]
    if free:
        return max(free)
    return min((k for k, value in slack.items() if isinstance(k, tuple) and value > 0), default=None)


def _add_multiple(total: _Combination, factor: fmpq, other: _Combination) -> None:
    for key, value in other.items():
        if updated := total.get(key, _ZERO) + factor * value:
            total[key] = updated
        else:
            total.pop(key, None)

"""A statement at sample points: mpmath looks, Arb confirms, and NumPy shows whether doubles would agree."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from verify.arithmetic import Balls, Undefined, Unresolved, evaluator
from verify.arithmetic.doubles import Doubles
from verify.arithmetic.multiprecision import Multiprecision
from verify.claims.hunting import hunt
from verify.claims.integrals import with_integrals_enclosed
from verify.claims.strategies import Point, boundary_points, points
from verify.formula import FALSE, RELATIONS, Interval, Statement, postorder

_DIGITS = 50
_TOO_CLOSE = 1e-40
_CLEARLY_APART = 1e-6
_DOUBLES_TOLERANCE = 1e-9
_CONFIRMING_BITS = 512
_FEWEST_CORNERS = 5
_MOST_INTEGRATED = 4  # quadrature is slow, and can neither refute nor support


class _Cautious(Multiprecision):
    """Leaves a comparison open when rounding could have decided it."""

    def compare(self, op: str, left: Any, right: Any) -> Any:
        if abs(left - right) <= _TOO_CLOSE * max(abs(left), abs(right), 1):
            return None
        return super().compare(op, left, right)


# Quadrature only cross-checks a proof. Where there is none, the integrals are certified.
_PLAIN, _CAUTIOUS = Multiprecision(_DIGITS, splits_at_kinks=False), _Cautious(_DIGITS, splits_at_kinks=False)


@dataclass
class Tally:
    """What the samples showed, short of a counterexample."""

    supporting: int = 0
    in_doubles: int = 0
    doubles_agree: int = 0
    closest: tuple[float, str] = (float("inf"), "")


@dataclass
class Sampler:
    statement: Statement
    domains: Mapping[str, Interval]
    tally: Tally
    instance: str = ""
    supporting: int = 0
    suspect: str = ""  # a point where mpmath saw a failure that Arb could not confirm
    met_hypotheses: bool = False
    _sides: dict[Any, Any] = field(default_factory=dict)  # their values at the latest point
    _programs: dict[tuple[Any, Any], Any] = field(default_factory=dict)

    def counterexample(self, *, examples: int, seed: int, shrink: bool) -> Point | None:
        """A point where the statement rigorously fails or is undefined. The boundary is tried first."""
        ops = {node.op for node in postorder(self.statement)}
        boundary = boundary_points(self.domains, most=max(examples, _FEWEST_CORNERS))
        if "integral" in ops:
            boundary, examples = boundary[-_MOST_INTEGRATED:], 0
        found = next((point for point in boundary if self._fails_at(point)), None)
        if found is not None or not (examples and self.domains) or "limit" in ops:
            return found
        failing = lambda point: point if self._fails_at(point) else None  # noqa: E731
        return hunt(points(**self.domains), failing, examples=examples, seed=seed, shrink=shrink)

    def recheck_integrals(self) -> Point | None:
        """A counterexample, with certified integrals. What they show replaces what quadrature showed."""
        self.tally.supporting -= self.supporting
        self.supporting, self.suspect = 0, ""
        for point in boundary_points(self.domains, most=_FEWEST_CORNERS):
            with suppress(Undefined, Unresolved):
                measured = with_integrals_enclosed(self.statement, point)
                if self._value(measured, Balls(_CONFIRMING_BITS), {}) is False:
                    return point
                self.supporting += self._asserts(measured, {})
        self.tally.supporting += self.supporting
        self.met_hypotheses = self.met_hypotheses or bool(self.supporting)
        return None

    def _asserts(self, statement: Statement, point: Point) -> bool:
        """Whether the point certainly meets the hypotheses, of one conjunct at least."""
        if statement.op == "implies" and statement.args[1] is not FALSE:
            is_met = self._holds(statement.args[0], Balls(_CONFIRMING_BITS), point)
            return bool(is_met) and self._asserts(statement.args[1], point)
        parts = statement.args if statement.op == "and" else ()
        return not parts or any(self._asserts(part, point) for part in parts)

    def _value(self, node: Any, arithmetic: Any, point: Point) -> Any:
        if (node, arithmetic) not in self._programs:
            self._programs[node, arithmetic] = evaluator(node, arithmetic)
        return self._programs[node, arithmetic](point)

    def _holds(self, statement: Statement, arithmetic: Any, point: Point) -> bool | None:
        try:
            return self._value(statement, arithmetic, point)
        except Undefined:
            return False
        except Unresolved:
            return None

    def _estimate(self, point: Point) -> bool | None:
        """From the values of the sides where that is enough, since the tally needs them too."""
        parts = self.statement.args if self.statement.op == "and" else [self.statement]
        with suppress(Undefined, Unresolved):
            if all(part.op in RELATIONS for part in parts):
                answers = [_CAUTIOUS.compare(part.op, *self._sides_of(part, point)) for part in parts]
                return False if False in answers else None if None in answers else True
        return self._holds(self.statement, _CAUTIOUS, point)

    def _sides_of(self, relation: Statement, point: Point) -> list[Any]:
        for side in relation.args:
            if side not in self._sides:
                self._sides[side] = self._value(side, _PLAIN, point)
        return [self._sides[side] for side in relation.args]

    def _fails_at(self, point: Point) -> bool:
        self.met_hypotheses = self.met_hypotheses or self._asserts(self.statement, point)
        self._sides.clear()
        estimate = self._estimate(point)
        rigorous = None if estimate else self._holds(self.statement, Balls(_CONFIRMING_BITS), point)
        if rigorous is False:
            return True
        with suppress(Undefined, Unresolved):
            self._record(point, doubtful=estimate is False and rigorous is None)
        return False

    def _record(self, point: Point, *, doubtful: bool) -> None:
        tally, mp = self.tally, _PLAIN
        place = ", ".join(filter(None, [self.instance, *(f"{name} = {value}" for name, value in point.items())]))
        compared = [(part, self._sides_of(part, point)) for part in self._conclusions(point)]
        if doubtful and any(_relative_gap(*sides) > _CLEARLY_APART for _, sides in compared):
            self.suspect = self.suspect or place or "its only instance"
        supports = bool(compared) and not doubtful
        self.supporting += supports
        tally.supporting += supports
        for part, (left, right) in compared:
            if part.op not in ("eq", "ne") and (gap := _relative_gap(left, right)) < tally.closest[0]:
                shown = [mp.context.nstr(mp.context.chop(side) if not gap else side, 6) for side in (left, right)]
                meeting = f"both sides are {shown[0]}" if gap < _TOO_CLOSE else f"{shown[0]} against {shown[1]}"
                tally.closest = gap, meeting + (f" at {place}" if place else "")
        if compared:
            sides = [pair for part, values in compared for pair in zip(part.args, values, strict=True)]
            agrees = all(_agree(self._value(side, Doubles(), point), value) for side, value in sides)
            tally.in_doubles += 1
            tally.doubles_agree += agrees

    def _conclusions(self, point: Point) -> Iterator[Statement]:
        """The relations that the statement asserts at this point: none where its hypotheses fail."""
        pending = [self.statement]
        while pending:
            part = pending.pop()
            if part.op in RELATIONS:
                yield part
            elif part.op == "and":
                pending += reversed(part.args)
            elif part.op == "implies":
                pending += part.args[1:] if self._holds(part.args[0], _PLAIN, point) else []
            elif part.op == "or":
                pending += [arg for arg in part.args if self._holds(arg, _CAUTIOUS, point) is not False][:1]
            else:
                yield from [node for node in postorder(part) if node.op in RELATIONS][-1:]


def _relative_gap(left: Any, right: Any) -> float:
    return float(abs(left - right) / max(abs(left), abs(right))) if abs(left - right) > _TOO_CLOSE else 0.0


def _agree(double: Any, accurate: Any) -> bool:
    return bool(abs(float(double) - accurate) <= _DOUBLES_TOLERANCE * max(abs(accurate), 1e-6))

"""A formula cut into analytic pieces: wherever a condition, a kink or a step switches, or a part may be singular."""

from dataclasses import dataclass
from itertools import pairwise

from verify.arithmetic import Undefined, Unresolved, ball, precision
from verify.errors import InputError
from verify.formula import BINDERS, RELATIONS, UNDEFINED, Expr, Node, Statement, number
from verify.kernel import algebra
from verify.kernel.numbers.arithmetic import ORDERINGS
from verify.kernel.rules.goals import difference
from verify.kernel.terms.records import Analytic, Floor, Pieces, record_of
from verify.targets.one_sided import End
from verify.targets.points import MOST_BITS, Point, Stretch
from verify.targets.taylor import is_analytic, log2, nearest_integer, value_at
from verify.targets.zeros import PIECES, sample_sign, some_zeros, too_many_pieces


@dataclass(frozen=True)
class Piece(Stretch):
    """A formula without cases, analytic between its two points."""

    formula: Expr

    def near(self, side: int) -> End:
        """The piece seen from its left end (side 1) or from its right end (side -1)."""
        return End(self.formula, self.end(side), side, self.reach)


def split(formula: Expr, whole: Stretch) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    pending: list[tuple[Stretch, dict[Expr, int]]] = [(whole, {})]
    while pending:
        span, signs = pending.pop()
        try:
            piece = Piece(span.left, span.right, _Resolver(span, signs).formula(formula))
        except _Cut as cut:
            ends = [span.left, *cut.points, span.right]
            pending += [(Stretch(left, right), dict(signs)) for left, right in pairwise(ends)][::-1]
            if len(pieces) + len(pending) > PIECES.most:
                raise too_many_pieces(whole) from None
        except (Undefined, Unresolved) as fault:
            raise InputError(
                f"the target is not defined between x = {span.left} and {span.right}: it has {fault}; "
                "give it a piece there, or choose another interval"
            ) from None
        else:
            if pieces and _continues(pieces[-1], piece):
                piece = Piece(pieces.pop().left, piece.right, piece.formula)
            pieces.append(piece)
    return tuple(pieces)


def _continues(before: Piece, after: Piece) -> bool:
    with precision(after.bits):
        return before.formula is after.formula and is_analytic(after.formula, after.left.ball(after.bits))


class _Cut(Exception):
    def __init__(self, points: list[Point]) -> None:
        self.points = points


class _Resolver:
    """Settles every case of a formula on one span, or raises ``_Cut`` with points where some case changes."""

    def __init__(self, span: Stretch, signs: dict[Expr, int]) -> None:
        self._span, self._signs = span, signs
        self._done: dict[Node, Expr] = {}

    def formula(self, node: Expr) -> Expr:
        if node not in self._done:
            if node.op in BINDERS or node.op in ("infinity", "enclosed"):
                raise InputError(f"a target cannot hold {node}; write it out as a plain formula in x")
            if node is UNDEFINED:
                raise Undefined("no value")
            if node.op == "if":
                self._done[node] = self.formula(node.args[1 if self._holds(node.args[0]) else 2])
            else:
                self._done[node] = self._settled(node.with_args(*map(self.formula, node.args)))
        return self._done[node]

    def _holds(self, statement: Statement) -> bool:
        parts = statement.args
        if statement.op in RELATIONS:
            return bool(ORDERINGS[statement.op](self._sign(difference(*map(self.formula, parts))), 0))
        if statement.op in ("and", "or"):
            return (all if statement.op == "and" else any)(map(self._holds, parts))
        return not self._holds(parts[0]) or (statement.op == "implies" and self._holds(parts[1]))

    def _settled(self, node: Expr) -> Expr:
        """The node, whose arguments are analytic on the span, as a formula that is analytic there too."""
        if not node.args:
            return node
        if node.op == "pow":
            return self._power(node)
        record = record_of(node.op)
        if not all(map(self._holds, record.domain.conditions(*node.args))):
            raise Undefined(f"{record.domain.fault}, in {node}")
        match record.smoothness:
            case Pieces(switch=switch):
                cases = switch(*node.args)
                side = self._sign(cases.edge)
                return (cases.right if cases.at is cases.left else cases.at, cases.above, cases.below)[side]
            case Floor(side=side):
                return number(side * self._floor(node.args[0] if side > 0 else -node.args[0]))
            case Analytic(except_at=points):
                return self._clear_of(node, points)
        raise InputError(f"a target cannot hold {node}: it is not known where that is smooth")

    def _clear_of(self, node: Expr, singular: tuple[Expr, ...]) -> Expr:
        """An argument keeps clear of each singular value, or else has it throughout."""
        args = [next((at for at in singular if not self._sign(difference(u, at))), u) for u in node.args]
        settled = node.with_args(*args)
        return settled if settled is node or settled.variables else algebra.simplify(settled)

    def _power(self, node: Expr) -> Expr:
        base, exponent = node.args
        known = algebra.rational_value(exponent)
        if known is not None and known.denominator == 1:
            if known < 0:
                self._require(base, (-1, 1), "a division by zero")
            return base ** number(known)
        fault = f"a fractional power of {base}, which is negative (an odd root is written cbrt(x) or sign(x)*|x|^(1/5))"
        if self._require(base, (0, 1), fault):
            return node
        return number(1 - self._require(exponent, (0, 1), "a division by zero"))

    def _floor(self, u: Expr) -> int:
        inner = self._span.inner
        with precision(self._span.bits):
            extra = max(log2(value_at(u, ball(inner.midpoint))), 0)
        if extra > MOST_BITS:
            raise InputError(f"{u} is too large to round between x = {self._span.left} and {self._span.right}")
        with precision(self._span.bits + extra):
            first, middle, last = (value_at(u, ball(x)) for x in (inner.lower, inner.midpoint, inner.upper))
            if abs(last - first) > PIECES.most + 1:
                raise too_many_pieces(self._span)
        whole = nearest_integer(middle)
        while self._sign(u - whole) < 0:
            whole -= 1
        while self._sign(u - (whole + 1)) >= 0:
            whole += 1
        return whole

    def _require(self, guard: Expr, allowed: tuple[int, ...], fault: str) -> int:
        if (sign := self._sign(guard)) not in allowed:
            raise Undefined(fault)
        return sign

    def _sign(self, guard: Expr) -> int:
        if guard not in self._signs:
            sign = sample_sign(guard, self._span)
            if sign and guard.variables and (points := some_zeros(guard, self._span)):
                raise _Cut(points)
            self._signs[guard] = sign
        return self._signs[guard]

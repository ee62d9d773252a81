"""Deciding by deduction: an argument is run and, if a proof is missing, a counterexample is looked for."""

import math
import time
from contextlib import suppress

from verify.certificates.writing import Step, inferences_in, reasons_of
from verify.formula import BINDERS, Node, Statement, postorder
from verify.kernel.rejection import Rejected
from verify.kernel.rules.arguments.argument_rule import RuledContext
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.refutation_rules import opposite_at, pinned
from verify.kernel.rules.statements import Unproved, binders_in, has_binder
from verify.kernel.terms.domains import Box
from verify.kernel.terms.records import is_call, may_break
from verify.kernel.terms.rewriting import bare
from verify.prover.deduction.counterexamples import COARSE, FINE, Point, counterexample, sample_points
from verify.prover.deduction.pieces import piece_by_piece
from verify.prover.deduction.searching import Searching
from verify.prover.findings import Finding

_PATIENCE = 0.15  # seconds on one step, before a first look for a counterexample
_EXACT_POINTS = 3


def unaided(statement: Statement, domains: Box, seconds: float) -> Finding:
    """With no reasons given: directly, with integrals piece by piece, or by induction on a whole-number variable."""
    counters = [
        name for name in sorted(statement.variables) if domains[name].integer and domains[name].lower is not None
    ]
    bare_induction = {"start": None, "base": (), "reasons": (), "also_at": ()}
    direct = Inference(statement, "because", {"reasons": ()})
    ways = [direct, *(Inference(statement, "by_induction", {"over": name, **bare_induction}) for name in counters)]
    if pieces := _pieces_in(statement):
        ways.insert(1, Inference(statement, "because", {"reasons": pieces}))
    deadline = time.process_time() + seconds
    halfway = deadline - seconds / 2
    for patience, (place, way) in ((patience, pair) for patience in (_PATIENCE, math.inf) for pair in enumerate(ways)):
        ledger = Searching((halfway - time.process_time()) / (len(ways) - place), patience=patience)
        if (finding := ledger.run(way, domains)).proves:
            return finding
        if ledger.suspects and way is direct:
            break
    return by_argument(direct, domains, max(deadline - time.process_time(), 0))


def by_argument(argument: Inference, domains: Box, seconds: float) -> Finding:
    """A short search, a quick look for a counterexample, and then both at length. A refutation cites no claim."""
    deadline, statement = time.process_time() + seconds, bare(argument.statement)
    ledger = Searching(seconds * 3 / 4, patience=_PATIENCE)
    if (finding := ledger.run(argument, domains)).proves:
        return finding
    points = sample_points(domains, ledger.suspects)
    if step := counterexample(statement, domains, points, COARSE, time.process_time() + seconds / 4):
        return Finding(step)
    ledger.patience, ledger.suspects = math.inf, []
    if (finding := ledger.run(argument, domains)).proves:
        return finding
    points = sample_points(domains, ledger.suspects)
    for point in points[: _EXACT_POINTS if has_binder(statement) else 0]:
        if step := _opposite_at(argument, domains, point, (deadline - time.process_time()) / 4):
            return Finding(step)
    step = counterexample(statement, domains, points, FINE, deadline)
    return finding if step is None else Finding(step)


def _opposite_at(argument: Inference, domains: Box, point: Point, seconds: float) -> Step | None:
    """The refutation at a point, from those of the argument's reasons that do follow there and cite nothing."""
    opposite, ledger = opposite_at(bare(argument.statement), point), Searching(seconds, patience=_PATIENCE)
    own = [it for it in reasons_of(argument) if all(part.rule != "cite" for part in inferences_in(it))]
    context, kept = RuledContext(ledger).introduce(**domains).assume(opposite.args[0]), []
    for reason in [*own, *_pieces_in(opposite)]:
        with suppress(Unproved, Rejected):
            context = context.establish(reason)
            kept.append(reason)
    step = ledger.run(Inference(opposite, "because", {"reasons": kept}), domains).step
    return None if step is None else Step(pinned, {"values": point}, [step])


def _pieces_in(statement: Statement) -> list[Inference]:
    """For each integral whose pieces may be polynomials."""
    integrals = (node for node in binders_in(statement) if node.op == "integral" and not node.loose)
    return [piece_by_piece(node) for node in integrals if not any(map(_is_transcendental, postorder(node.args[0])))]


def _is_transcendental(part: Node) -> bool:
    """In a bound variable."""
    return bool(part.loose) and (part.op in BINDERS or (is_call(part.op) and not may_break(part)))

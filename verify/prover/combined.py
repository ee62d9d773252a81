"""The choice between the search on boxes and deduction, for `prove` and for the claims alike."""

import time
from collections.abc import Callable

from verify.certificates.writing import Step
from verify.formula import BINDERS, Statement, postorder
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.refutation_rules import false_in_balls
from verify.kernel.rules.statement_rules import measured
from verify.kernel.terms.domains import Box
from verify.kernel.terms.records import may_break
from verify.kernel.terms.rewriting import bare
from verify.prover.boxes.decision import by_evaluation, by_expansion, on_boxes, refutation_at
from verify.prover.findings import Finding

Method = Callable[[Statement, Box, float], Finding]

CONFIRMING_BITS = 512
_LARGE = 100  # distinct parts
_MOST_BOX_VARIABLES = 3  # past this, algebra is likelier to succeed than subdivision


def find(statement: Statement, domains: Box, seconds: float, method: Method | None = None) -> Finding:
    """By this method, or by either. A measured constant is searched over as one more variable."""
    goal, method = Assertion(bare(statement), tuple(domains.items())), method or _by_either
    if all(node.op != "enclosed" for node in postorder(goal.statement)):
        return method(goal.statement, domains, seconds)
    if step := by_evaluation(goal):
        return Finding(step)
    (general,) = measured(goal)
    finding = method(general.statement, general.box, seconds)
    if finding.step is None or finding.proves:
        return finding if finding.step is None else Finding(Step(measured, {}, [finding.step]))
    from verify.prover.boxes.points import inner_point
    from verify.prover.deduction.counterexamples import by_evaluation_at

    # It fails for some value in an enclosure, which need not be the true one.
    found = {name: value for name, value in finding.step.options["values"].items() if name in statement.variables}
    point = {name: found.get(name, inner_point(span)) for name, span in domains.items()}
    step = by_evaluation_at(goal.statement, domains, point, false_in_balls, bits=CONFIRMING_BITS)
    return Finding(step, "a measured value is enclosed too loosely to tell")


def _by_either(statement: Statement, domains: Box, seconds: float) -> Finding:
    """The likelier method first, and the other for at most half of the time if that leaves the statement open."""
    deadline, nodes = time.monotonic() + seconds, list(postorder(statement))
    ops = {node.op for node in nodes}
    has_binders = not ops.isdisjoint(BINDERS)
    if len(nodes) > _LARGE and (step := by_expansion(Assertion(statement, tuple(domains.items())), seconds / 4)):
        return Finding(step)
    if has_binders and (step := by_evaluation(Assertion(statement, ()))):
        return Finding(step)
    algebra_first = has_binders or len(statement.variables) > _MOST_BOX_VARIABLES
    branches = any(map(may_break, nodes)) or not ops.isdisjoint({"implies", "or", "not"})
    has_cases = len(statement.variables) > 1 and branches
    suits_both = algebra_first or has_cases or any(domains[name].integer for name in statement.variables)
    methods: list[Method] = [_deduce, on_boxes] if algebra_first else [on_boxes, _deduce]
    first = methods[0](statement, domains, seconds / 2 if suits_both else seconds)
    if first.step is not None or (left := deadline - time.monotonic()) <= 0:
        return first
    second = methods[1](statement, domains, min(left, seconds / 2))
    # Only the search on boxes can say near which point the trouble is.
    return second if second.step is not None or (algebra_first and not has_binders) else first


def _deduce(statement: Statement, domains: Box, seconds: float) -> Finding:
    from verify.prover.deduction.deciding import unaided

    finding = unaided(statement, domains, seconds)
    if finding.step is None or finding.proves:
        return finding
    # This refutation can name the condition for being defined that fails.
    return Finding(refutation_at(statement, domains, finding.step.options["values"]) or finding.step)

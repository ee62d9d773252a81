"""The rule that runs a whole argument, and leaves the branches that it needs to be empty."""

from collections.abc import Callable, Sequence
from typing import Any

from verify.kernel import axioms
from verify.kernel.rejection import require
from verify.kernel.rules.arguments import integrals, limits, logic
from verify.kernel.rules.arguments.context import Context, Inference, Ledger
from verify.kernel.rules.arguments.definedness import require_defined
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.terms.rewriting import bare
from verify.kernel.terms.tree import Node

_INTEGRATION = (axioms.INTEGRAL_LAWS, axioms.EXTREME_VALUE)
# Each rule with its axioms. One that returns None has shown its own statement.
_RULES: dict[Callable[..., Any], tuple[str, ...]] = {
    **dict.fromkeys((logic.because, logic.when, logic.by_cases, logic.cite, logic.lemma), ()),
    logic.by_induction: (axioms.INDUCTION,),
    integrals.rising: (axioms.MEAN_VALUE,),
    integrals.antiderivative: (axioms.FUNDAMENTAL_THEOREM, axioms.EXTREME_VALUE),
    integrals.additivity: _INTEGRATION,
    integrals.pointwise: (*_INTEGRATION, axioms.LIMIT_LAWS),
    integrals.substitution: _INTEGRATION,
    limits.monotone_limit: (axioms.MONOTONE_CONVERGENCE, axioms.LIMIT_LAWS),
    limits.squeeze: (axioms.LIMIT_LAWS,),
}
INFERENCES = {rule.__name__: (rule, needed) for rule, needed in _RULES.items()}


class RuledContext(Context):
    def define(self, node: Node) -> None:
        require_defined(self, bare(node))

    def establish(self, inference: Inference) -> Context:
        inference = self.ledger.resolve(self, inference)
        added = INFERENCES[inference.rule][0](self, inference.statement, **inference.options)
        return self.assume(inference.statement) if added is None else added


def argument(goal: Assertion, *, reason: Inference, variables: Sequence[str], answers: Sequence[bool]) -> list[Branch]:
    """The reason shows the statement, for these variables in their domains."""
    require(logic.shows(reason, goal.statement), "the argument is about another statement")
    ledger, box = Ledger(answers), goal.box
    RuledContext(ledger).introduce(**{name: box[name] for name in variables}).establish(reason)
    return ledger.branches

"""Running the kernel's rules on an argument, with a search for each proof that they ask for."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from verify.certificates.argument_lines import method_of
from verify.certificates.writing import Step
from verify.formula import Statement
from verify.kernel.rejection import Rejected
from verify.kernel.rules.arguments.argument_rule import RuledContext, argument
from verify.kernel.rules.arguments.context import Context, Inference, Ledger
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.domains import Box
from verify.prover.deduction.pieces import PIECES, steps_for
from verify.prover.deduction.search import BranchOpen, BranchSearch
from verify.prover.findings import Finding


class Searching(Ledger):
    """A ledger that searches, within CPU seconds in all and ``patience`` for each branch.

    Attributes:
        suspects: Points where a goal was seen to fail.
    """

    def __init__(self, seconds: float, *, patience: float = math.inf) -> None:
        super().__init__()
        self._deadline, self.patience = time.process_time() + seconds, patience
        self.suspects: list[Mapping[str, Fraction]] = []
        self._proofs: list[Step] = []
        self._tried: list[bool] = []
        self._found: dict[Branch, Step] = {}
        self._resolved: dict[Inference, Inference] = {}

    def run(self, reason: Inference, domains: Box) -> Finding:
        self._proofs, self._tried = [], []
        unshared = _rebuilt(reason, lambda it: it)  # so that each use of by_pieces gets steps of its own
        try:
            RuledContext(self).introduce(**domains).establish(unshared)
        except (Unproved, Rejected) as failure:
            return Finding(reason=f"{failure}; add a step before it, or cite a claim", method=method_of(reason))
        options = {"reason": _rebuilt(unshared, lambda it: self._resolved.get(it, it)), "variables": list(domains)}
        return Finding(Step(argument, {**options, "answers": self._tried}, self._proofs))

    def demand(self, branch: Branch, denial: Statement) -> None:
        case = branch.extended(denial)
        if case not in self._found:
            try:
                self._found[case] = BranchSearch(
                    denial, min(self._deadline, time.process_time() + self.patience)
                ).refute(case)
            except BranchOpen as failure:
                self.suspects += [failure.point] if failure.point else []
                raise Unproved(str(failure)) from None
        self._proofs.append(self._found[case])

    def attempt(self, action: Callable[[], object]) -> bool:
        with self._undone() as keep:
            self._tried.append(True)
            try:
                action()
            except Unproved:
                pass
            else:
                keep()
                return True
        self._tried.append(False)
        return False

    def resolve(self, context: Context, inference: Inference) -> Inference:
        if inference.rule != PIECES:
            return inference
        with self._undone():
            self._resolved[inference] = steps_for(context, inference)
        return self._resolved[inference]

    @contextmanager
    def _undone(self) -> Iterator[Callable[[], None]]:
        """Leaves what the block demanded out of the certificate, unless it calls the function that it is given."""
        marks: list[tuple[list[Any], int]] = [(self._proofs, len(self._proofs)), (self._tried, len(self._tried))]
        try:
            yield marks.clear
        finally:
            for record, length in marks:
                del record[length:]


def _rebuilt(value: Any, change: Callable[[Inference], Inference]) -> Any:
    """A copy of the inference in which no two are one object."""
    if isinstance(value, list | tuple):
        return [_rebuilt(item, change) for item in value]
    if not isinstance(value, Inference):
        return value
    value = change(value)
    return Inference(value.statement, value.rule, {key: _rebuilt(it, change) for key, it in value.options.items()})

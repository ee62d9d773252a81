"""How much is known about a statement."""

from enum import Enum
from typing import NoReturn


class Verdict(Enum):
    """A verdict has no truth value, so that "undecided" can never pass for "proved".

    >>> Verdict.PROVED.capped_by(Verdict.TESTED)
    <Verdict.TESTED: 'tested'>
    >>> Verdict.CERTIFIED.holds, Verdict.UNDECIDED.holds
    (True, False)
    """

    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    UNDECIDED = "undecided"
    REFUTED = "refuted"
    ERROR = "error"

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict is neither true nor false; write `verdict is Verdict.PROVED` or `verdict.holds`")

    def __str__(self) -> str:
        return self.value

    @property
    def holds(self) -> bool:
        """Whether the checks support the statement, rigorously or by samples."""
        return self in _SUPPORTING

    @property
    def exit_code(self) -> int:
        return 0 if self.holds else 3 if self is Verdict.UNDECIDED else 1

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]

    def capped_by(self, premise: "Verdict") -> "Verdict":
        """What remains of this verdict when it rests on a premise. A witness rests on nothing."""
        if not self.holds:
            return self
        return max(self, premise, key=_SUPPORTING.index) if premise.holds else Verdict.UNDECIDED


_SUPPORTING = (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED)
_MEANINGS = {
    Verdict.PROVED: "holds on the whole stated domain, for all parameters",
    Verdict.CERTIFIED: "as rigorous as a proof, for the listed instances only",
    Verdict.TESTED: "no counterexample among the samples",
    Verdict.UNDECIDED: "out of budget or out of reach",
    Verdict.REFUTED: "false at an exact witness, confirmed rigorously",
    Verdict.ERROR: "the check itself broke",
}

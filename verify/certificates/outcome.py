"""What the prover answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from verify.verdict import Verdict

if TYPE_CHECKING:
    from verify.arithmetic import Enclosure
    from verify.certificates.writing import Step
    from verify.formula import Expr, Interval, Statement
    from verify.kernel.theorem import Theorem


@dataclass(frozen=True)
class Root:
    """A witness with no closed form: the one zero of `function` between two rationals."""

    variable: str
    function: Expr
    lower: Expr
    upper: Expr


@dataclass(frozen=True)
class Outcome:
    """A verdict on one statement, with its evidence.

    Attributes:
        verdict: Proved, refuted or undecided.
        method: How it was decided, in a short phrase.
        reason: Why it is refuted, or where the search got stuck and what to try.
        witness: The exact value of each variable at which a refuted statement fails.
        sides: The two sides of the failing comparison at the witness.
        lines: The proof in a few readable lines.
        margin: The distance between the two sides of a proved comparison of constants.
        certificate: What `verify.replay` checks, ready for JSON.
        root: The one variable of the witness that has no closed form, if there is one.
        statement, domains: What the certificate is about, as the kernel read it.
        axioms: The names of the textbook theorems that the certificate rests on.
        theorem, step: The kernel's result and the last step of its proof. They stay in the process that made them.
    """

    verdict: Verdict
    method: str = ""
    reason: str = ""
    witness: Mapping[str, Expr] | None = None
    sides: tuple[Enclosure, Enclosure] | None = None
    lines: tuple[str, ...] = ()
    margin: Enclosure | None = None
    certificate: dict[str, Any] | None = None
    root: Root | None = None
    statement: Statement | None = field(default=None, repr=False)
    domains: Mapping[str, Interval] = field(default_factory=dict, repr=False)
    axioms: tuple[str, ...] = ()
    theorem: Theorem | None = field(default=None, repr=False, compare=False)
    step: Step | None = field(default=None, repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "theorem": None, "step": None}

    def __bool__(self) -> bool:
        raise TypeError("an outcome has three possible verdicts: compare its .verdict")

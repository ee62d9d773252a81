"""Theorems, and the one function that makes them."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn, final

from verify.errors import InputError
from verify.kernel.algebra.membership import require_nonempty
from verify.kernel.certificate import FORMAT, VERSION, Hash, Terms, hash_of
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules.goals import Assertion, Denial
from verify.kernel.rules.statements import Unproved
from verify.kernel.rules.steps import Checked, Steps
from verify.kernel.terms.domains import Box
from verify.kernel.terms.rewriting import bare
from verify.kernel.terms.tree import Expr, Measurement, Statement

_MALFORMED = (InputError, ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError)


@final
class Theorem:
    """A statement is defined and true throughout its domains or, if ``refutes``, it is not.

    That is so for every value of each measured constant within its bounds, given the assumptions and the integrals.

    Attributes:
        axioms: The names of the textbook theorems that it rests on, through its premises too.
        premises: The theorems that it cites.
        assumptions: The cited theorems, direct or not, that were taken as given.
        measurements: Its measured constants.
        integrals: Integrals that were taken to equal a measured constant.
        trace: The steps, in reading order.
    """

    statement: Statement
    domains: Box
    refutes: bool
    axioms: frozenset[str]
    premises: frozenset[Hash]
    assumptions: frozenset[Hash]
    measurements: tuple[Measurement, ...]
    integrals: tuple[tuple[Expr, Expr], ...]
    trace: tuple[Checked, ...]
    _origin: tuple[Mapping[str, Any], dict[Hash, Theorem], bool]

    def __new__(cls, *args: object, **kwargs: object) -> Theorem:
        raise TypeError("only `check` makes a theorem, from a certificate")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("only `check` makes a theorem, from a certificate")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a theorem cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return check, self._origin

    @property
    def hashes(self) -> frozenset[Hash]:
        """Those by which it can be cited: of the statement, and of each of its conjuncts."""
        parts = self.statement.args if self.statement.op == "and" else ()
        return frozenset(() if self.refutes else (hash_of(part, self.domains) for part in (self.statement, *parts)))


def check(certificate: Mapping[str, Any], known: Mapping[Hash, Theorem] | None = None, assume: bool = False) -> Theorem:
    """The theorem that the certificate proves. Raises `Rejected` if a step does not follow.

    A premise that is not ``known`` is rejected too or, with ``assume``, becomes an assumption of the theorem.
    """
    try:
        return _theorem(certificate, known or {}, assume)
    except Unproved as failure:
        raise Rejected(str(failure)) from None
    except _MALFORMED as failure:
        raise Rejected(f"it is malformed: {failure!r}") from failure


def _theorem(certificate: Mapping[str, Any], known: Mapping[Hash, Theorem], assume: bool) -> Theorem:
    require((certificate["format"], certificate["version"]) == (FORMAT, VERSION), "it has another format")
    terms = Terms(certificate)
    statement, domains = terms.statement(certificate["statement"]), terms.domains(certificate["domains"])
    require(statement.variables <= domains.keys(), "a variable has no domain")
    for name, interval in domains.items():
        require_nonempty(name, interval)
    kind: Any = {"proved": Assertion, "refuted": Denial}[certificate["verdict"]]
    steps = Steps(certificate["steps"], terms)
    trace = steps.check(kind(bare(statement), tuple(domains.items())))
    require(sorted(steps.axioms) == certificate["axioms"], "it does not list the axioms that its steps use")
    require(sorted(steps.sources) == certificate["premises"], "it does not list the premises that its steps cite")
    cited = {premise: known[premise] for premise in steps.sources if premise in known}
    require(all(type(it) is Theorem and key in it.hashes for key, it in cited.items()), "a premise says something else")
    missing = frozenset(steps.sources.keys() - cited.keys())
    require(assume or not missing, f"the premise {', '.join(sorted(steps.sources[it] for it in missing))} is missing")
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        statement=statement,
        domains=MappingProxyType(domains),
        refutes=kind is Denial,
        axioms=frozenset(steps.axioms).union(*(it.axioms for it in cited.values())),
        premises=frozenset(steps.sources),
        assumptions=missing.union(*(it.assumptions for it in cited.values())),
        measurements=tuple(terms.measurements),
        integrals=tuple(pair for step in trace for pair in step.options.get("integrals", ())),
        trace=tuple(trace),
        _origin=(certificate, cited, assume),
    )
    return theorem

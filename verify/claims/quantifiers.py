"""The decorators that say what a claim ranges over, and which wrong variants its checks have to catch."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import product
from typing import Any, TypeVar, cast

from verify.claims.families import Family
from verify.errors import InputError
from verify.formula.domains import as_domains
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.sorts import BINDERS
from verify.kernel.terms.tree import Expr, Statement, postorder, variable

F = TypeVar("F", bound=Callable[..., Any])
Labelled = dict[str, Any]
Listing = Iterable[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class wider:
    """A list of instances for ``for_each``, and those that ``--thorough`` adds."""

    usual: Listing
    thorough: Listing = field(kw_only=True)


@dataclass(frozen=True)
class indexed:
    """In ``forall(a=indexed(reals()))``, the claim gets variables ``a[0]``, ``a[1]``, ... that share one interval."""

    interval: Interval | str


@dataclass(frozen=True)
class Instance:
    """Python values for a claim's parameters, and how each is shown."""

    values: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return ", ".join(f"{name} = {label}" for name, label in self.labels.items())


@dataclass(frozen=True)
class Plan:
    domains: Mapping[str, Interval] = field(default_factory=dict)
    families: frozenset[str] = frozenset()
    listed: Mapping[str, tuple[Labelled, Labelled]] = field(default_factory=dict)  # usual, thorough
    strategies: Mapping[str, Any] = field(default_factory=dict)
    draws: int = 0
    planted: tuple[Mapping[str, Any], ...] = ()
    samples_behind: str = ""

    def __post_init__(self) -> None:
        _require_new(self.domains, [*self.listed, *self.strategies])
        self._require_outside_families(self.domains)

    def _require_outside_families(self, names: Iterable[str]) -> None:
        for name, family in product(names, sorted(self.families)):
            if Family(family).has(name):
                raise InputError(f"{name} is also the name of a member of the family {family}; rename one of them")

    def variables(self) -> dict[str, Expr | Family]:
        return {name: Family(name) if name in self.families else variable(name) for name in self.domains}

    def domains_for(self, statement: Statement) -> dict[str, Interval]:
        """An interval for each plain variable, and for each member of a family that the statement has."""
        names = sorted(statement.variables, key=lambda name: (len(name), name))
        if self.families:  # an iteration has no variable that its author can name
            binders = (node for node in postorder(statement) if node.op in BINDERS and node.payload)
            self._require_outside_families(node.payload for node in binders)
        domains = {}
        for name, interval in self.domains.items():
            members = filter(Family(name).has, names) if name in self.families else [name]
            domains.update(dict.fromkeys(members, interval))
        if unbound := statement.variables - domains.keys():
            raise InputError(f"the variable {min(unbound)} has no domain; add it to @forall")
        return domains

    def choices(self, *, thorough: bool) -> dict[str, Labelled]:
        """For each listed parameter, its values by label."""
        return {name: usual | (more if thorough else {}) for name, (usual, more) in self.listed.items()}

    def instances(self, *, thorough: bool) -> list[Instance]:
        """Every combination of the listed values; none if some parameter can only be drawn."""
        if self.strategies.keys() - self.listed.keys():
            return []
        choices = self.choices(thorough=thorough)
        labellings = (dict(zip(choices, labels, strict=True)) for labels in product(*choices.values()))
        return [Instance({name: choices[name][labels[name]] for name in labels}, labels) for labels in labellings]


def plan_of(function: Callable[..., Any]) -> Plan:
    return getattr(function, "_verify_plan", Plan())


def _amending(change: Callable[[Plan], Plan]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        if not callable(function):
            raise InputError("@paper.claim must be the outermost decorator")

        @wraps(function)
        def planned(*args: Any, **kwargs: Any) -> Any:  # the function itself may serve other claims
            return function(*args, **kwargs)

        planned._verify_plan = change(plan_of(function))  # type: ignore[attr-defined]
        return cast(F, planned)

    return decorate


def _require_new(names: Iterable[str], bound: Iterable[str]) -> None:
    if twice := set(names).intersection(bound):
        raise InputError(f"{min(twice)} is bound twice; give it one @forall, or one @for_each or @sampled")


def _joined(outer: Mapping[str, Any], inner: Mapping[str, Any]) -> dict[str, Any]:
    _require_new(outer, inner)
    return {**outer, **inner}


def forall(**domains: Interval | str | indexed) -> Callable[[F], F]:
    """Pass each name to the claim as a variable, to be proved over its whole interval."""
    families = {name for name, it in domains.items() if isinstance(it, indexed)}
    spans = as_domains({name: it.interval if isinstance(it, indexed) else it for name, it in domains.items()})
    return _amending(
        lambda plan: replace(plan, domains=_joined(spans, plan.domains), families=plan.families | families)
    )


def for_each(**listings: Listing | wider) -> Callable[[F], F]:
    """Call the claim with every combination of these Python values, which earns "certified" at most.

    A mapping gives each value a label for the report.
    """
    listed = {}
    for name, it in listings.items():
        usual = _labelled(name, it.usual if isinstance(it, wider) else it)
        listed[name] = usual, (_labelled(name, it.thorough) if isinstance(it, wider) else {})
    return _amending(lambda plan: replace(plan, listed=_joined(listed, plan.listed)))


def _labelled(name: str, listing: Listing) -> dict[str, Any]:
    if isinstance(listing, str) or not isinstance(listing, Iterable):
        raise InputError(f"for_each needs a list of values for {name}, not {listing!r}")
    labelled: dict[str, Any] = {}
    for label, value in listing.items() if isinstance(listing, Mapping) else ((value, value) for value in listing):
        labelled[f"{label} (#{len(labelled) + 1})" if str(label) in labelled else str(label)] = value
    if not labelled:
        raise InputError(f"the list of values for {name} is empty")
    return labelled


def sampled(*, examples: int = 20, **strategies: Any) -> Callable[[F], F]:
    """Call the claim with values that Hypothesis draws, which earns "tested" at most.

    Beside a ``for_each`` of the same names, the draws are a further test of a certified claim. A strategy may be
    given as a function that returns it, so that loading the paper does not import Hypothesis.
    """
    return _amending(lambda plan: replace(plan, strategies=_joined(strategies, plan.strategies), draws=examples))


def empirical(samples: str) -> Callable[[F], F]:
    """Mark a claim whose numbers come from these samples or from floating point, which earns "tested" at most."""
    if not (isinstance(samples, str) and samples):
        raise InputError('@empirical says what the numbers come from, as in @empirical("7,000 samples")')
    return _amending(lambda plan: replace(plan, samples_behind=samples))


def must_refute(**wrong: Any) -> Callable[[F], F]:
    """Plant an error: called with these arguments, the claim has to be refuted by the same checks.

    An interval for one of the ``forall`` names replaces that domain.
    """
    if not wrong:
        raise InputError("must_refute needs the wrong value of at least one parameter")
    return _amending(lambda plan: replace(plan, planted=(wrong, *plan.planted)))

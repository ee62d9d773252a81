"""A paper: its claims, errata and exhibits, in order."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, SupportsIndex, TypedDict, Unpack

from verify.certificates.layout import ID
from verify.claims.origins import entry_at, is_restated, place_of, record
from verify.claims.quantifiers import Instance, Plan, plan_of
from verify.errors import InputError
from verify.formula.python_source import stating_a_claim
from verify.kernel.terms.tree import Statement, as_expr, variable

if TYPE_CHECKING:
    from verify.prover.arguments.argument import Argument, Citation

Kind = Literal["claim", "erratum", "gap", "wording", "sharper"]
Names = str | Iterable[str]


class Options(TypedDict, total=False):
    uses: Iterable[Claim]
    background: Iterable[Claim]
    proof: bool
    assumes: Names
    cites: Names
    covers: Names
    seconds: float


@dataclass(frozen=True, eq=False)
class Entry:
    """A function under an id in a paper."""

    paper: Paper = field(repr=False)
    id: str
    function: Callable[..., Any] = field(repr=False)
    seconds: float

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A module's entry travels by reference, so that it stays the very one which that module's code cites."""
        place = place_of(self)
        return super().__reduce_ex__(protocol) if place is None else (entry_at, (place,))

    @property
    def result(self) -> str:
        """The part of the id that names the lemma, theorem or figure."""
        return self.id.removeprefix(f"{self.paper.prefix}/").partition("/")[0]


@dataclass(frozen=True, eq=False)
class Claim(Entry):
    _: KW_ONLY
    kind: Kind
    plan: Plan = field(repr=False)
    uses: tuple[Claim, ...] = field(repr=False)
    background: tuple[Claim, ...] = field(repr=False)
    proof: bool  # whether samples alone fall short
    assumes: tuple[str, ...]
    cites: tuple[str, ...]
    covers: tuple[str, ...]
    corrected: Claim | None = field(repr=False)

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "")

    def stated(self, instance: Instance, planted: Mapping[str, Any]) -> tuple[Statement, Argument | None]:
        """The statement for one instance, and the argument for it if the claim gives one."""
        from verify.prover.arguments.argument import Argument

        arguments = {**instance.values, **planted, **self.plan.variables()}
        try:
            inspect.signature(self.function).bind(**arguments)
        except TypeError as failure:
            raise InputError(f"the parameters do not match @forall, @for_each and @must_refute: {failure}") from None
        with stating_a_claim():
            returned = self.function(**arguments)
        argument = returned if isinstance(returned, Argument) else None
        statement = returned if argument is None else argument.statement
        if not isinstance(statement, Statement):
            raise InputError(
                f"the claim returned {statement!r}, not a statement. Python or SymPy has decided it already: write "
                "Eq(a, b) for a == b, take sin, pi and Rational from verify, and wrap a plain number in as_expr()"
            )
        return statement, argument

    def at(self, **values: Any) -> Citation:
        """This claim at particular values, as a step in another's argument. Variables left out keep their names."""
        from verify.prover.arguments.citing import citation

        if self.kind == "erratum":
            raise InputError(f"{self.id} is an erratum; cite its correction")
        fixed = {name: values.pop(name) for name in self.plan.listed if name in values}
        instance = next((it for it in self.plan.instances(thorough=False) if it.values == fixed), None)
        if instance is None:
            raise InputError(f"{self.id} is checked for listed values only; give one for each of its parameters")
        statement, argument = self.stated(instance, {})
        domains = self.plan.domains_for(statement)
        if unknown := values.keys() - domains.keys():
            raise InputError(f"{self.id} has no variable {min(unknown)}")
        exact = {name: as_expr(values.get(name, variable(name))) for name in domains}
        return citation(self, statement, domains, exact, argument)


Decorator = Callable[[Callable[..., Any]], Claim]


@dataclass(frozen=True, eq=False)
class Paper:
    """A document to check. An id is ``prefix/result/part``.

    ``results`` orders the results and may rename them, ``main`` picks those that the report opens with, and
    ``numbered`` lists the statements and equations that the claims' ``covers`` should leave none of.

    >>> from verify import closed, forall, must_refute, sin
    >>> paper = Paper("On the sine")
    >>> @paper.claim("lemma-1/tangent")
    ... @must_refute(slope=0.99)
    ... @forall(x=closed(0, 1))
    ... def tangent(x, *, slope=1):
    ...     '''The sine stays under its tangent.'''
    ...     return sin(x) <= slope * x
    >>> paper.heading(tangent.result)
    'Lemma 1'
    """

    collected_by_verify: ClassVar[bool] = True  # by the pytest plugin
    title: str
    _: KW_ONLY
    prefix: str = ""
    authors: str = ""
    results: Mapping[str, str] = field(default_factory=dict, repr=False)
    main: tuple[str, ...] = field(default=(), repr=False)
    numbered: tuple[str, ...] = field(default=(), repr=False)
    seconds: float = 30
    entries: dict[str, Entry] = field(default_factory=dict, init=False, repr=False)

    def heading(self, result: str) -> str:
        return self.results.get(result, result.replace("-", " ").capitalize())

    def in_order(self) -> list[Entry]:
        order = [*self.results, *(entry.result for entry in self.entries.values())]
        return sorted(self.entries.values(), key=lambda entry: order.index(entry.result))

    def claim(self, id: str, **options: Unpack[Options]) -> Decorator:
        """A statement that should hold.

        Its verdict is no stronger than those of the claims that it ``uses``; those in ``background`` are only
        related reading. ``proof=False`` says that testing is enough. ``assumes`` names hypotheses and ``cites``
        outside theorems, which are shown and not checked. ``covers`` names the paper's statements and equations that
        it checks. ``seconds`` is its time limit.
        """
        return self._decorator(id, "claim", None, options)

    def erratum(self, id: str, *, corrected: Claim, **options: Unpack[Options]) -> Decorator:
        """A statement that is false as printed. It has to be refuted, and its correction has to hold."""
        if not isinstance(corrected, Claim) or corrected.kind == "erratum":
            raise InputError(f"the correction of {id} must be a claim that holds, stated before it")
        return self._decorator(id, "erratum", corrected, options)

    def gap(self, id: str, **options: Unpack[Options]) -> Decorator:
        """A claim that shows something which the paper leaves out or overlooks."""
        return self._decorator(id, "gap", None, options)

    def wording(self, id: str, **options: Unpack[Options]) -> Decorator:
        """A claim that settles what a loosely worded passage must mean."""
        return self._decorator(id, "wording", None, options)

    def sharper(self, id: str, **options: Unpack[Options]) -> Decorator:
        """A claim that improves on the paper."""
        return self._decorator(id, "sharper", None, options)

    def exhibit(self, id: str, *, seconds: float | None = None) -> Callable[[Callable[[], Any]], Callable[[], Any]]:
        """A function that returns a Figure, a Table or an Equation, or a list of them, for one result's section."""

        def register(function: Callable[[], Any]) -> Callable[[], Any]:
            self._add(Entry(self, self._full(id), function, seconds or self.seconds))
            return function

        return register

    def _full(self, id: str) -> str:
        if not isinstance(id, str) or not ID.fullmatch(id):
            raise InputError(f'{id!r} is not an id; write it like "lemma-1/upper-bound"')
        return f"{self.prefix}/{id}" if self.prefix else id

    def _add(self, entry: Entry) -> None:
        record(entry)
        earlier = self.entries.get(entry.id)
        if earlier and not is_restated(earlier, entry):
            raise InputError(f"the id {entry.id} is used twice")
        self.entries[entry.id] = entry

    def _decorator(self, id: str, kind: Kind, corrected: Claim | None, options: Options) -> Decorator:
        full_id, uses = self._full(id), tuple(options.get("uses", ()))
        if unknown := options.keys() - Options.__annotations__.keys():
            raise InputError(f"{full_id}: unknown option {min(unknown)}; choose from {[*Options.__annotations__]}")
        if not all(isinstance(used, Claim) and used.kind != "erratum" for used in uses):
            raise InputError(f"{full_id}: `uses` lists earlier claims that hold, by their Python names")
        background, proof = tuple(options.get("background", ())), options.get("proof", True)
        if not all(isinstance(related, Claim) for related in background):
            raise InputError(f"{full_id}: `background` lists earlier claims, by their Python names")
        if not isinstance(proof, bool):
            raise InputError(f"{full_id}: `proof` is True or False, not {proof!r}")

        def register(function: Callable[..., Any]) -> Claim:
            plan = plan_of(function)
            claim = Claim(
                self,
                full_id,
                function,
                options.get("seconds", self.seconds),
                kind=kind,
                plan=plan,
                uses=uses,
                background=background,
                proof=proof and not (plan.strategies or plan.samples_behind),
                assumes=_names(options.get("assumes", ())),
                cites=_names(options.get("cites", ())),
                covers=_names(options.get("covers", ())),
                corrected=corrected,
            )
            self._add(claim)
            return claim

        return register


def _names(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)

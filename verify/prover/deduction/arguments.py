"""Arguments: a statement, with the reasons from which the kernel can show it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from verify.errors import InputError
from verify.formula import Expr, ExprLike, Implies, Interval, Or, Statement, as_domains, as_expr, integers, substitute
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.statements import Unproved

if TYPE_CHECKING:
    from verify.prover.deduction.facts import Fact
    from verify.prover.outcome import Outcome


class Step:
    """Something that adds to what is known."""

    @property
    def facts(self) -> tuple[Fact, ...]:
        """Its citations of claims."""
        return ()

    @property
    def sources(self) -> tuple[Any, ...]:
        """The claims that it cites."""
        return tuple(dict.fromkeys(fact.source for fact in self.facts))

    def establish(self, context: Context) -> Context:
        """The context with this step's conclusion added. Raises `Unproved` if it does not follow."""
        raise NotImplementedError


Reason: TypeAlias = Statement | Step
ReasonAt: TypeAlias = Reason | Callable[[Expr], Reason | Iterable[Reason]]  # under a bound variable


@dataclass(frozen=True)
class Argument(Step):
    """A statement and a way to show it. A claim may return one, and it may be a reason in another.

    Attributes:
        statement: What is shown.
        rule: The name of the rule that shows it.
        steps: The reasons that the rule draws on.
        derive: Discharges the rule's conditions in a context, or raises `Unproved`.
    """

    statement: Statement
    rule: str
    steps: tuple[Step, ...]
    derive: Callable[[Context], object]

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(fact for step in self.steps for fact in step.facts)

    def establish(self, context: Context) -> Context:
        context.note(f"{self.statement}, by {self.rule}" + ":" * bool(self.steps))
        self.derive(context.nested())
        return context.assume(self.statement)

    def decide(
        self, domains: Mapping[str, Interval | str], *, seconds: float = 10, granted: Collection[Any] = ()
    ) -> Outcome:
        """The verdict on the statement throughout the domains. Cited claims are proved too, unless ``granted``.

        >>> from verify import because, positive, symbols
        >>> a, b = symbols("a b")
        >>> because(a / b + b / a >= 2).decide({"a": positive(), "b": positive()}).verdict
        <Verdict.PROVED: 'proved'>
        """
        from verify.prover.deduction.deciding import decide_argument

        return decide_argument(self, as_domains(domains), seconds, granted)


def steps_of(reasons: Iterable[ReasonAt], bound: Expr | None = None) -> tuple[Step, ...]:
    """Reasons as steps. A function is called with the bound variable."""
    steps: list[Step] = []
    for reason in reasons:
        if bound is not None and callable(reason):
            made = reason(bound)
            steps += steps_of([made] if isinstance(made, Statement | Step) else made)
        elif isinstance(reason, Statement | Step):
            steps.append(because(reason) if isinstance(reason, Statement) else reason)
        else:
            raise InputError(f"{reason!r} is not a reason; give a statement, an argument, or some_claim.at(x=...)")
    return tuple(steps)


def require_statement(statement: object) -> Statement:
    if not isinstance(statement, Statement):
        raise InputError(f"an argument starts with a statement, not {statement!r}; for an equation write Eq(a, b)")
    return statement


def under_hypotheses(context: Context, statement: Statement, *, but: Iterable[str] = ()) -> tuple[Context, Statement]:
    """An implication's conclusion, in the case that its hypotheses are true, unless they mention these variables."""
    while statement.op == "implies" and statement.args[0].variables.isdisjoint(but):
        context, statement = context.suppose(statement.args[0]), statement.args[1]
    return context, statement


def follow(context: Context, statement: Statement, steps: Iterable[Step]) -> None:
    """Show the statement, after the steps. They may use its hypotheses."""
    context, conclusion = under_hypotheses(context, statement)
    for step in steps:
        context = step.establish(context)
    context.show(conclusion)


def because(statement: Statement, *reasons: Reason) -> Argument:
    """The statement follows from the reasons, each of which follows from those before it.

    >>> from verify import Implies, reals, symbols
    >>> a, b = symbols("a b")
    >>> argument = because(Implies(a + b >= 2, a**2 + b**2 >= 2), (a - 1) ** 2 >= 0, (b - 1) ** 2 >= 0)
    >>> argument.decide({"a": reals(), "b": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    require_statement(statement)
    steps = steps_of(reasons)
    return Argument(statement, "deduction", steps, lambda context: follow(context, statement, steps))


@dataclass(frozen=True)
class _Case(Step):
    condition: Statement
    steps: tuple[Step, ...]

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(fact for step in self.steps for fact in step.facts)

    def establish(self, context: Context) -> Context:
        context.note(f"when {self.condition}:")
        start = inner = context.suppose(self.condition).nested()
        for step in self.steps:
            inner = step.establish(inner)
        return context.assume(Implies(self.condition, Statement("and", inner.facts[len(start.facts) :])))


def when(condition: Statement, *reasons: Reason) -> Step:
    """Reasons that apply only in one case.

    >>> from verify import log, positive, variable
    >>> x = variable("x")
    >>> because((x - 1) * log(x) >= 0, when(x > 1, log(x) > 0)).decide({"x": positive()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return _Case(require_statement(condition), steps_of(reasons))


def by_cases(statement: Statement, *cases: Statement | Step) -> Argument:
    """The statement holds in each case, and the cases leave nothing out. A case is a condition, or a `when`.

    >>> from verify import Eq, reals, sign, variable
    >>> x = variable("x")
    >>> by_cases(Eq(x * sign(x), abs(x)), x < 0, when(x >= 0, Eq(abs(x), x))).decide({"x": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    require_statement(statement)
    parts = tuple(case if isinstance(case, _Case) else _Case(require_statement(case), ()) for case in cases)

    def derive(context: Context) -> None:
        context, conclusion = under_hypotheses(context, statement)
        context.show(Or(*(part.condition for part in parts)))
        for part in parts:
            context.note(f"when {part.condition}")
            follow(context.suppose(part.condition).nested(), conclusion, part.steps)

    return Argument(statement, "cases", parts, derive)


def by_induction(
    counter: Expr,
    statement: Statement,
    *reasons: Reason,
    base: Iterable[Reason] = (),
    start: ExprLike | None = None,
    also_at: Iterable[Mapping[str, ExprLike]] = (),
) -> Argument:
    """Induction on a whole-number variable. The reasons lead from the statement for it to that for the next value.

    The first value is the domain's, or ``start``; ``base`` gives reasons for that case. ``also_at`` lists other
    values of the remaining variables at which the step may use the statement.

    >>> from verify import Eq, integers, summation, symbols
    >>> k, n = symbols("k n")
    >>> by_induction(n, Eq(summation(k**3, k, 1, n), (n * (n + 1) / 2) ** 2)).decide({"n": integers(0)}).verdict
    <Verdict.PROVED: 'proved'>
    """
    require_statement(statement)
    if not isinstance(counter, Expr) or counter.op != "variable":
        raise InputError(f"induction runs over a variable, not {counter!r}")
    name, steps, first_steps, elsewhere = counter.payload, steps_of(reasons), steps_of(base), list(also_at)
    general = sorted({other for values in elsewhere for other in values})

    def derive(context: Context) -> None:
        context, goal = under_hypotheses(context, statement, but=[name, *general])
        span = context.domains.get(name)
        if span is None or not span.integer or (start is None and span.lower is None):
            raise Unproved(f"induction needs {name} to range over whole numbers with a first one, such as integers(1)")
        first = as_expr(span.lower if start is None else start)
        if name in general or not first.variables.isdisjoint([name, *general]) or set(general) - context.domains.keys():
            raise Unproved("the start of an induction must stay fixed, and `also_at` may move only other variables")
        context.define(first)
        context.confirm_whole(first)
        under_hypotheses(context, goal)[0].show(counter >= first)
        free = context.introduce(**{other: context.domains[other] for other in general})
        free = free.introduce(**{name: integers(None, span.upper)})
        free.note(f"{name} = {first}")
        follow(free, substitute(goal, {name: first}), first_steps)
        free.note(f"from {name} to {name} + 1")
        inductive = free.assume(counter >= first).assume(free.domains[name].bounds_on(counter + 1))
        for values in elsewhere:
            inductive = instantiate(inductive, goal, {other: free.domains[other] for other in values}, values)
        follow(inductive.assume(goal), substitute(goal, {name: counter + 1}), steps)

    return Argument(statement, f"induction on {name}", (*first_steps, *steps), derive)


def instantiate(
    context: Context, statement: Statement, domains: Mapping[str, Interval], values: Mapping[str, ExprLike]
) -> Context:
    """Add a statement that holds throughout its domains, at values that are shown to lie in them."""
    for name, interval in domains.items():
        value = as_expr(values[name])
        context.define(value)
        context = context.show(interval.bounds_on(value))
        if interval.integer:
            context.confirm_whole(value)
    return context.assume(substitute(statement, {name: values[name] for name in domains}))

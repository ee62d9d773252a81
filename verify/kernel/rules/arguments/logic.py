"""Deduction, cases, induction, and the use of lemmas and of other theorems."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from verify.kernel.rejection import require
from verify.kernel.rules.arguments.context import Context, Inference
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.building import Implies, Or
from verify.kernel.terms.domains import Box, Interval
from verify.kernel.terms.rewriting import bare, substitute
from verify.kernel.terms.tree import Expr, Statement, variable

Reasons = Sequence[Inference]
Values = Mapping[str, Expr]


def under_hypotheses(context: Context, statement: Statement, *, but: Iterable[str] = ()) -> tuple[Context, Statement]:
    """An implication's conclusion, in the case that its hypotheses are true, unless they mention these variables."""
    while statement.op == "implies" and statement.args[0].variables.isdisjoint(but):
        context, statement = context.suppose(statement.args[0]), statement.args[1]
    return context, statement


def because(context: Context, statement: Statement, *, reasons: Reasons) -> None:
    """The statement follows after the reasons, which may use its hypotheses."""
    context, conclusion = under_hypotheses(context, statement)
    for reason in reasons:
        context = context.establish(reason)
    context.show(conclusion)


def when(context: Context, condition: Statement, *, reasons: Reasons) -> Context:
    """What the reasons show in one case."""
    start = inner = context.suppose(condition)
    for reason in reasons:
        inner = inner.establish(reason)
    return context.assume(Implies(condition, Statement("and", inner.facts[len(start.facts) :])))


def by_cases(context: Context, statement: Statement, *, cases: Reasons) -> None:
    """The statement holds in each case, and the cases leave nothing out."""
    require(all(case.rule == "when" for case in cases), "a case is not a condition with its reasons")
    context, conclusion = under_hypotheses(context, statement)
    context.show(Or(*(case.statement for case in cases)))
    for case in cases:
        because(context.suppose(case.statement), conclusion, **case.options)


def by_induction(
    context: Context,
    statement: Statement,
    *,
    over: str,
    start: Expr | None,
    base: Reasons,
    reasons: Reasons,
    also_at: Sequence[Values],
) -> None:
    """The first value, and the step to the next, which may use the statement at other values of other variables."""
    counter, general = variable(over), sorted({other for values in also_at for other in values})
    context, goal = under_hypotheses(context, statement, but=[over, *general])
    span = context.domains.get(over)
    if span is None or not span.integer or (first := span.lower if start is None else start) is None:
        raise Unproved(f"induction needs {over} to range over whole numbers with a first one, such as integers(1)")
    if over in general or not first.variables.isdisjoint([over, *general]) or set(general) - context.domains.keys():
        raise Unproved("the start of an induction must stay fixed, and `also_at` may move only other variables")
    context.define(first)
    context.confirm_whole(first)
    under_hypotheses(context, goal)[0].show(counter >= first)
    free = context.introduce(**{other: context.domains[other] for other in general})
    free = free.introduce(**{over: Interval(None, span.upper, integer=True)})
    because(free, substitute(goal, {over: first}), reasons=base)
    inductive = free.assume(counter >= first).assume(free.domains[over].bounds_on(counter + 1))
    for values in also_at:
        inductive = _instantiate(inductive, goal, {other: free.domains[other] for other in sorted(values)}, values)
    because(inductive.assume(goal), substitute(goal, {over: counter + 1}), reasons=reasons)


def cite(context: Context, statement: Statement, *, domains: Box, values: Values, source: str) -> Context:
    """A premise, at values that lie in its domains. The source is its name for readers; its hash is what counts."""
    require(statement.variables <= domains.keys(), f"{source} is cited without a domain for each of its variables")
    try:
        return _instantiate(context, statement, domains, values)
    except Unproved as failure:
        raise Unproved(f"{source} may not apply: {failure}") from None


def lemma(context: Context, statement: Statement, *, reason: Inference, domains: Box, values: Values) -> Context:
    """The statement for all values of these variables, and so at these."""
    outer = replace(context, domains={}, facts=()) if statement.variables <= domains.keys() else context
    require(shows(reason, statement), "the lemma's argument is about another statement")
    outer.introduce(**domains).establish(reason)
    return _instantiate(context, statement, domains, values)


def shows(inference: Inference, statement: Statement) -> bool:
    """Whether an inference that is accepted shows this statement. Some show another than the one that they hold."""
    return inference.rule not in ("when", "cite", "lemma") and bare(inference.statement) is bare(statement)


def _instantiate(context: Context, statement: Statement, domains: Box, values: Values) -> Context:
    """Add a statement that holds throughout its domains, at values that are shown to lie in them."""
    for name in sorted(domains):
        context.define(values[name])
        context = context.show(domains[name].bounds_on(values[name]))
        if domains[name].integer:
            context.confirm_whole(values[name])
    return context.assume(substitute(statement, {name: values[name] for name in domains}))

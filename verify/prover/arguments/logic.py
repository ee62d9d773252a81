"""Deduction, cases and induction."""

from collections.abc import Iterable, Mapping

from verify.errors import InputError
from verify.formula import Expr, ExprLike, Statement, as_expr
from verify.kernel.rules.arguments.context import Inference
from verify.prover.arguments.argument import Argument, Reason, inferences_of, require_statement


def because(statement: Statement, *reasons: Reason) -> Argument:
    """The statement follows from the reasons, each of which follows from those before it.

    >>> from verify import Implies, reals, symbols
    >>> a, b = symbols("a b")
    >>> argument = because(Implies(a + b >= 2, a**2 + b**2 >= 2), (a - 1) ** 2 >= 0, (b - 1) ** 2 >= 0)
    >>> argument.decide({"a": reals(), "b": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return Argument(statement, "because", {"reasons": inferences_of(reasons)})


def when(condition: Statement, *reasons: Reason) -> Inference:
    """Reasons that apply only in one case.

    >>> from verify import log, positive, variable
    >>> x = variable("x")
    >>> because((x - 1) * log(x) >= 0, when(x > 1, log(x) > 0)).decide({"x": positive()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return Inference(require_statement(condition), "when", {"reasons": inferences_of(reasons)})


def by_cases(statement: Statement, *cases: Reason) -> Argument:
    """The statement holds in each case, and the cases leave nothing out. A case is a condition, or a `when`.

    >>> from verify import Eq, reals, sign, variable
    >>> x = variable("x")
    >>> by_cases(Eq(x * sign(x), abs(x)), x < 0, when(x >= 0, Eq(abs(x), x))).decide({"x": reals()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    parts = [
        case if isinstance(case, Inference) and case.rule == "when" else when(require_statement(case)) for case in cases
    ]
    return Argument(statement, "by_cases", {"cases": parts})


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
    if not isinstance(counter, Expr) or counter.op != "variable":
        raise InputError(f"induction runs over a variable, not {counter!r}")
    options = {
        "over": counter.payload,
        "start": None if start is None else as_expr(start),
        "base": inferences_of(base),
        "reasons": inferences_of(reasons),
        "also_at": [{name: as_expr(value) for name, value in values.items()} for values in also_at],
    }
    return Argument(statement, "by_induction", options)

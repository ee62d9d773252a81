"""Claims written in Python. Each function returns the last claim of a new paper."""

from tests.prover.falsehoods.arguments import but_at_zero
from tests.prover.falsehoods.drawing import ratio, tiny
from verify import Paper, because, for_each, forall, indexed
from verify.formula import Eq, closed, integers, left_open, reals, summation, symbols, total

k, x = symbols("k x")
_SECONDS = 0.2


def stated(function, *decorators, paper=None, id="a/last", **options):
    for decorator in decorators:
        function = decorator(function)
    return (paper or Paper("Drawn", seconds=_SECONDS)).claim(id, **options)(function)


def as_claim(case):
    return stated(lambda **_: case.argument or case.statement, forall(**case.domains))


def listed(draw, holds):
    """One instance is false, and may have the label of a true one."""
    shifts = [draw.choice([0, 1, 2]) for _ in range(draw.randint(1, 4))]
    shifts.insert(draw.randint(0, len(shifts)), 0 if holds else -tiny(draw))
    listing = draw.choice([shifts, [_Unlabelled(shift) for shift in shifts]])
    p, scales = ratio(draw, 0, 1), for_each(scale=[1, 2][: draw.randint(1, 2)])

    def claim(x, shift, scale):
        return scale * (x - p / 3) ** 2 + getattr(shift, "value", shift) >= 0

    return stated(claim, forall(x=closed(0, 1)), for_each(shift=listing), scales)


class _Unlabelled:
    def __init__(self, value):
        self.value = value

    def __str__(self):
        return "a shift"


def family(draw, holds):
    """Members whose indices look alike are taken for one, or a bound is off."""
    i, j = draw.choice([((1, 2), 12), (1, -1), ((1, 12), (11, 2)), (0, (0, 0)), (1, 10), ((1, 2), (2, 1))])
    j, error = (i, 0) if holds else (j, tiny(draw))
    claim = draw.choice(
        [
            lambda a, m: Eq(a[i], a[j]),
            lambda a, m: a[i] * a[j] >= 0,
            lambda a, m: total(a[h] for h in range(m)) <= m - error,
            lambda a, m: Eq(summation(a[i] * k, k, 1, m), a[j] * m * (m + 1) / 2),
        ]
    )
    return stated(claim, forall(a=indexed(closed(-1, 1))), for_each(m=[1, 3]))


def citing(draw, holds):
    """The cited claim is false, or is true of another domain, instance or family than the one that is needed."""
    paper, p, seed = Paper("Drawn", seconds=_SECONDS), ratio(draw), draw.random()
    inner, whole = left_open(p, p + 1), closed(p, p + 1)
    needed = inner if holds else whole

    def fact(x):
        return but_at_zero(type(draw)(seed), x - p)

    def first(function, *decorators, id="a/first", **options):
        return stated(function, *decorators, paper=paper, id=id, **options)

    def last(function, used, span=needed):
        return stated(function, forall(x=span), paper=paper, uses=[used])

    match draw.choice(["false", "narrow", "chain", "instance", "whole", "member", "changing"]):
        case "false" | "narrow" as way:
            used = first(fact, forall(x=needed if way == "false" else inner))
            return last(lambda x: because(fact(x), used.at(x=x)), used)
        case "chain":
            root = first(fact, forall(x=needed), id="a/root")
            used = first(lambda x: because(fact(x), root.at(x=x)), forall(x=needed), uses=[root])
            return last(lambda x: because(fact(x), used.at(x=x)), used)
        case "instance":
            used = first(lambda x, m: x + m > p, forall(x=whole), for_each(m=[1, 2]))
            return last(lambda x: because(x > p, used.at(x=x, m=1)), used)
        case "whole":
            used = first(lambda x: x**2 >= x, forall(x=integers()))
            return last(lambda x: because(x**2 >= x, used.at(x=x)), used, integers() if holds else reals())
        case "member":
            used = first(lambda a: a[0] + a[1] > 2 * p, forall(a=indexed(inner)))
            return last(lambda x: because(x > p, used.at(a_0=x, a_1=x)), used)
    calls = []

    def changing(x):  # it says more when it is cited than when it is checked
        calls.append(x)
        return x >= p if len(calls) == 1 else x > p

    used = first((lambda x: x > p) if holds else changing, forall(x=needed))
    return last(lambda x: because(x > p, used.at(x=x)), used)

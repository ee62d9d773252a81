"""The prover against plain bisection on Arb and against SymPy's solver, on the 40 reference problems.

Times are compared only on the problems that the peer decides rightly; each job's name says how many those are.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from flint import arb

from benchmarks.timing import Comparison, cpu_seconds
from tests.prover.problems import Problem, classical, reference
from verify.arithmetic import Balls, Undefined, Unresolved, evaluate, evaluator, precision
from verify.formula import variable
from verify.formula.symbolic import to_sympy
from verify.prover import decide
from verify.workers import Worker

_PEER_SECONDS = 2
Answer = tuple[bool | None, float]  # true, false or undecided, and the CPU seconds taken


def timed(solver: Callable[[Problem], bool | None], problem: Problem) -> Answer:
    start = time.process_time()
    return solver(problem), time.process_time() - start


def ours(problem: Problem) -> bool | None:
    return {"proved": True, "refuted": False}.get(decide(problem.statement, problem.domains, seconds=60).verdict.value)


def bisection(problem: Problem) -> bool | None:
    """Halve the widest side until the comparison is decided on every box, or is false on one."""
    spans, arithmetic, stop = problem.domains, Balls(128), time.process_time() + _PEER_SECONDS / 2
    if any(span.lower is None or span.upper is None for span in spans.values()):
        return None
    holds = evaluator(problem.statement, arithmetic)
    boxes = [
        {name: (evaluate(span.lower, arithmetic), evaluate(span.upper, arithmetic)) for name, span in spans.items()}
    ]
    with precision(128):
        for box in boxes:
            try:
                answer = holds({name: arb.union(*ends) for name, ends in box.items()})
            except Undefined:
                return False
            except Unresolved:
                answer = None
            if answer is False or time.process_time() > stop:
                return False if answer is False else None
            if answer is None:
                name = max(box, key=lambda name: float(box[name][1] - box[name][0]))
                lower, upper = box[name]
                middle = ((lower + upper) / 2).mid()
                boxes += [{**box, name: (lower, middle)}, {**box, name: (middle, upper)}]
    return True


def with_sympy(problem: Problem) -> bool | None:
    """By the least value of the difference, or else by solving for the violations. Neither is rigorous."""
    import sympy

    if len(problem.domains) > 1:
        return None
    ((name, span),) = problem.domains.items()
    ends = (side * sympy.oo if end is None else to_sympy(end) for side, end in ((-1, span.lower), (1, span.upper)))
    unknown, domain = to_sympy(variable(name)), sympy.Interval(*ends, span.lower_open, span.upper_open)
    left, right = (to_sympy(side).doit() for side in problem.statement.args)
    gap, strict = left - right if problem.statement.op in ("gt", "ge") else right - left, problem.statement.op[1] == "t"
    with suppress(NotImplementedError, TypeError, ValueError):
        least = sympy.minimum(gap, unknown, domain)
        return bool(least > 0 if strict and span.is_closed else least >= 0)
    with suppress(NotImplementedError, TypeError, ValueError):
        found = sympy.solveset(gap <= 0 if strict else gap < 0, unknown, domain)
        return None if found.has(sympy.ConditionSet) else found.is_empty
    return None


def _sympy_answers(problems: list[Problem]) -> Iterator[Answer]:
    with Worker() as worker:
        for problem in problems:
            worker.call(timed, with_sympy, Problem("to load SymPy", "x^2 > x", "x in [2, 3]", True), seconds=60)
            try:
                yield worker.call(timed, with_sympy, problem, seconds=_PEER_SECONDS)
            except TimeoutError:
                yield None, _PEER_SECONDS


def comparisons() -> Iterator[Comparison]:
    problems = reference()
    mine = [timed(ours, problem) for problem in problems]
    for label, listed, answers in (("reference", problems, mine), ("further", classical(), None)):
        answers = answers or [timed(ours, problem) for problem in listed]
        right = sum(answer is problem.holds for problem, (answer, _) in zip(listed, answers, strict=True))
        job, seconds = f"{right} of {len(listed)} {label} problems decided", [taken for _, taken in answers]
        yield Comparison(f"{job}: the median", None, statistics.median(seconds), target=0.1)
        yield Comparison(f"{job}: the slowest", None, max(seconds), target=10)
    peers = {
        "bisection on Arb": map(partial(timed, bisection), problems),
        "SymPy's minimum and solveset": _sympy_answers(problems),
    }
    for peer, answers in peers.items():
        rows = zip(problems, mine, answers, strict=True)
        both = [(own[1], theirs[1]) for problem, own, theirs in rows if theirs[0] is problem.holds]
        job = f"the {len(both)} of {len(problems)} reference problems that the peer decides"
        yield Comparison(job, peer, sum(own for own, _ in both), sum(theirs for _, theirs in both), target=2)
    constants = [Problem("", f"sqrt({n}) + log({n}) < {n + 1}", (), True) for n in range(1, 1001)]
    yield Comparison("1,000 comparisons of constants", None, cpu_seconds(lambda: [*map(ours, constants)]), target=1)

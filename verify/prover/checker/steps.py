"""Replaying a list of steps: each names a rule, its options, and the earlier steps that prove what remains."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from verify.errors import InputError
from verify.formula import Expr, Interval, from_fmpq, parse, parse_interval, to_fmpq, to_text
from verify.kernel.rules import statement_rules
from verify.kernel.rules.boxes import algebra_rules, calculus_rules, case_rules, numeric_rules
from verify.kernel.rules.goals import Claim, Goal, Rejected, require

Rule = Callable[..., Sequence[Goal | Claim]]
MOST_BITS, MOST_ORDER = 2**16, 128

_CLAIM_RULES: list[Rule] = [statement_rules.evaluate, statement_rules.instances, statement_rules.clauses]
_GOAL_RULES: list[Rule] = [
    *(numeric_rules.cover, numeric_rules.end, numeric_rules.minimum),
    *(calculus_rules.monotone, calculus_rules.tangent, calculus_rules.concave),
    *(calculus_rules.increasing, calculus_rules.period, calculus_rules.induction),
    *(algebra_rules.identity, algebra_rules.rewrite, algebra_rules.factor, algebra_rules.terms),
    *(algebra_rules.compare, algebra_rules.quadratic, algebra_rules.combine, algebra_rules.eliminate),
    *(case_rules.keep, case_rules.split, case_rules.peel, case_rules.each, case_rules.residues, case_rules.cases),
    *(case_rules.steps, case_rules.fraction, case_rules.change, case_rules.through, case_rules.order, case_rules.sides),
]
RULES = {kind: {rule.__name__: rule for rule in rules} for kind, rules in ((Claim, _CLAIM_RULES), (Goal, _GOAL_RULES))}
_MALFORMED = (InputError, ArithmeticError, LookupError, TypeError, ValueError, AttributeError)


class Checked(NamedTuple):
    """A step that followed, at this depth below the claim."""

    depth: int
    goal: Goal | Claim
    rule: str
    options: Mapping[str, Any]


def check_steps(claim: Claim, steps: Any) -> list[Checked]:
    """The last step must prove the claim. Returns the steps in reading order."""
    trace, seen = [], set()
    try:
        waiting: list[tuple[int, Goal | Claim, int]] = [(len(steps) - 1, claim, 0)]
        while waiting:
            index, goal, depth = waiting.pop()
            if (index, goal) in seen:
                continue
            seen.add((index, goal))
            options = {
                key: read_option(key, value, goal) for key, value in steps[index].items() if key not in ("rule", "from")
            }
            premises = RULES[type(goal)][steps[index]["rule"]](goal, **options)
            sources = [_whole(source, 0, index - 1) for source in steps[index].get("from", [])]
            require(len(sources) == len(premises), f"step {index} leaves {len(premises)} goals")
            trace.append(Checked(depth, goal, steps[index]["rule"], options))
            waiting += reversed(
                [(source, premise, depth + 1) for source, premise in zip(sources, premises, strict=True)]
            )
    except _MALFORMED as failure:
        raise Rejected(f"a step is malformed: {failure!r}") from failure
    return trace


def written(value: Any) -> Any:
    """An option as JSON."""
    if isinstance(value, Expr):
        return to_text(value)
    if isinstance(value, Fraction | Interval):
        return str(to_fmpq(value) if isinstance(value, Fraction) else value)
    if isinstance(value, Mapping):
        return {key: written(item) for key, item in value.items()}
    return [written(item) for item in value] if isinstance(value, list | tuple) else value


def _whole(value: Any, least: int, most: int) -> int:
    require(type(value) is int and least <= value <= most, f"{value!r} is not a whole number from {least} to {most}")
    return int(value)


def _fraction(text: Any) -> Fraction:
    value = fmpq(str(text))
    return from_fmpq(value)


def _cell(entry: Any) -> numeric_rules.Cut | numeric_rules.Bound:
    if len(entry) == 2:
        return str(entry[0]), _fraction(entry[1])
    literal, order, bits = entry
    return _whole(literal, 0, 2**16), _whole(order, 0, MOST_ORDER), _whole(bits, 32, MOST_BITS)


def read_option(key: str, value: Any, goal: Goal | Claim) -> Any:
    def formula(text: Any) -> Expr:
        expr = parse(text, goal.box)
        require(expr.variables <= goal.box.keys(), f"{text} has an unknown variable")
        return expr

    match key:
        case "value" | "inverse" | "left" | "right" | "slope":
            return formula(value)
        case "parts":
            return [formula(text) for text in value]
        case "point":
            return {name: formula(value[name]) for name in goal.box}
        case "factors":
            return [(formula(text), _whole(power, -(2**20), 2**20)) for text, power in value]
        case "name":
            require(value in goal.box, f"{value} is not a variable here")
            return value
        case "names":
            return [read_option("name", name, goal) for name in value]
        case "literal" | "other" | "count" | "power":
            return _whole(value, 0, 2**16)
        case "literals":
            return [_whole(index, 0, 2**16) for index in value]
        case "strict" | "apart" | "one_sided":
            return {True: True, False: False}[value]
        case "inward":
            return {1: 1, -1: -1}[value]
        case "bits":
            return _whole(value, 32, MOST_BITS)
        case "length":
            return _whole(value, 1, MOST_ORDER)
        case "width":
            return _fraction(value)
        case "interval":
            return parse_interval(value)
        case "cells":
            return [_cell(entry) for entry in value]
    raise Rejected(f"no rule has the option {key}")
